package cell

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
)

// A source is a cell with its commands taken out of its Go.
type source struct {
	number   int
	commands []command
	code     string // line for line with the cell
}

type command struct {
	line int
	text string // from the % or ! on
	body string // the rest of the cell, for a whole-cell command
}

func (c command) name() string { return strings.Fields(c.text)[0] }

// arguments splits what follows the command's name at spaces outside double quotes.
func (c command) arguments() ([]string, error) {
	r := csv.NewReader(strings.NewReader(strings.ReplaceAll(c.text, "\t", " ")))
	r.Comma, r.TrimLeadingSpace, r.LazyQuotes = ' ', true, true
	words, err := r.Read()
	if err != nil {
		return nil, err
	}
	return words[1:], nil
}

var wholeCellCommands = []string{"%%writefile", "%%bash", "%%sh"}

func split(number int, text string) (source, error) {
	c := source{number: number}
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	mainLine, open := 0, false
	for i := 0; i < len(lines); i++ {
		if strings.HasPrefix(lines[i], "package ") {
			lines[i] = "" // every cell is in package main
		}
		cmd := command{line: i + 1, text: strings.TrimPrefix(lines[i], "//gonb:")}
		if len(cmd.text) < 2 || !strings.ContainsAny(cmd.text[:1], "%!") {
			continue
		}
		if i == 0 && slices.Contains(wholeCellCommands, cmd.name()) {
			cmd.text, cmd.body = strings.TrimSpace(cmd.text), strings.Join(lines[1:], "\n")+"\n"
			return source{number: number, commands: []command{cmd}}, nil
		}
		for lines[i] = ""; strings.HasSuffix(cmd.text, `\`) && i+1 < len(lines); lines[i] = "" {
			i++
			cmd.text = strings.TrimSuffix(cmd.text, `\`) + " " + strings.TrimPrefix(lines[i], "//gonb:")
		}
		cmd.text = strings.TrimSpace(cmd.text)
		c.commands = append(c.commands, cmd)
		words := strings.Fields(cmd.text)
		switch words[0] {
		case "%%", "%main":
			lines[cmd.line-1], open = "func main() { flag.Parse();", true
		case "%exec":
			if len(words) < 2 {
				return c, fmt.Errorf("cell %d, line %d: %%exec needs the name of a function", number, cmd.line)
			}
			lines[cmd.line-1] = "func main() { flag.Parse(); " + words[1] + "() }"
		default:
			continue
		}
		if mainLine != 0 {
			return c, fmt.Errorf("cell %d, line %d: main has already begun, on line %d", number, cmd.line, mainLine)
		}
		mainLine = cmd.line
	}
	if open {
		lines = append(lines, "}")
	}
	c.code = strings.Join(lines, "\n")
	return c, nil
}
