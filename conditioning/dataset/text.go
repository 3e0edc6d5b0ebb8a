package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const (
	separators = ",;\t| " // a space is the default of R's write.table
	startBytes = 1 << 20  // the header must be within these
)

func openText(path string, size int64, columns Columns) (*table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	t, err := readText(file, size, columns)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	t.close = func() { _ = file.Close() }
	return t, nil
}

func readText(file *os.File, size int64, columns Columns) (*table, error) {
	encoding, err := htmlindex.Get(cmp.Or(columns.Encoding, "utf-8"))
	if err != nil {
		return nil, fmt.Errorf("there is no encoding %q; some are windows-1252, macintosh, shift_jis and utf-16", columns.Encoding)
	}
	buffered := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(encoding.NewDecoder())), startBytes)
	start, err := buffered.Peek(startBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	var text io.Reader = buffered
	lineEnd := byte('\n')
	if bytes.IndexByte(start, lineEnd) < 0 { // Excel's "CSV (Macintosh)"
		lineEnd = '\r'
		start = bytes.Map(newline, start)
		text = transform.NewReader(text, runes.Map(newline))
	}
	separator, err := findSeparator(start, columns)
	if err != nil {
		return nil, err
	}
	lines := newLines(text, separator)
	header, err := findHeader(lines.titleOrHeader, columns)
	if err != nil {
		return nil, err
	}
	// Counting is far quicker than reading, and takes no memory. A pipe has no
	// size and cannot be read twice, so its rows are counted as they are read.
	if size > maxRows && countLines(io.NewSectionReader(file, 0, size-1), lineEnd)-header.number > maxRows {
		return nil, errTooManyRows
	}
	lines.LazyQuotes = true // so that 24" needs no quoting
	lines.width = len(header.cells)
	return &table{header: header, rows: lines.next, separator: separator}, nil
}

func newline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

// countLines takes a file without its last byte, which may or may not end a line.
func countLines(text io.Reader, lineEnd byte) int {
	lines := 1
	chunk := make([]byte, startBytes)
	for {
		n, err := text.Read(chunk)
		lines += bytes.Count(chunk[:n], []byte{lineEnd})
		if err != nil { // a real error comes again when the rows are read
			return lines
		}
	}
}

// findSeparator returns the separator under which the columns appear.
func findSeparator(start []byte, columns Columns) (rune, error) {
	var nearest *missingColumns
	for _, separator := range separators {
		_, err := findHeader(newLines(bytes.NewReader(start), separator).titleOrHeader, columns)
		miss, ok := errors.AsType[*missingColumns](err)
		if !ok {
			return separator, err
		}
		nearest = nearer(nearest, miss)
	}
	return 0, nearest
}

// lines reads the rows of a text file.
type lines struct {
	*csv.Reader
	width int // the header's cells, once it is found
}

func newLines(text io.Reader, separator rune) *lines {
	r := csv.NewReader(text)
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.ReuseRecord = true
	r.TrimLeadingSpace = separator != '\t'
	return &lines{Reader: r}
}

// titleOrHeader takes a line that does not parse as empty: it is a title with a
// quotation mark, or the separator is wrong.
func (l *lines) titleOrHeader() (row, error) {
	r, err := l.next()
	if _, malformed := errors.AsType[*csv.ParseError](err); malformed {
		return row{}, nil
	}
	return r, err
}

func (l *lines) next() (row, error) {
	cells, err := l.Read()
	if err != nil {
		return row{}, err
	}
	number, _ := l.FieldPos(0)
	if l.width > 0 && l.swallowsRows(cells) {
		return row{}, fmt.Errorf(`row %d: a cell starts with a quotation mark ("), which takes the rows below into that cell: `+
			"remove the mark, or write out what it stands for", number)
	}
	return row{location: location{number: number}, cells: cells}, nil
}

// swallowsRows tells a ditto mark or an unclosed quotation from a note of
// several lines: only with the first are two of the lines as wide as the header.
func (l *lines) swallowsRows(cells []string) bool {
	if !slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
		return false
	}
	separator := string(l.Comma)
	rows := 0
	for line := range strings.Lines(strings.Join(cells, separator)) {
		parts := strings.Split(line, separator)
		if len(parts) >= l.width && slices.ContainsFunc(parts, func(part string) bool { return isNumber(strings.Trim(trim(part), `"`)) }) {
			rows++
		}
	}
	return rows > 1
}
