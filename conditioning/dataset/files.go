package dataset

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// checkFiles refuses a file that is listed twice, and an option that no file could use.
func checkFiles(paths []string, columns Columns) error {
	isText := func(path string) bool { return !isWorkbook(path) }
	switch {
	case len(paths) == 0:
		return errors.New("name a file to read")
	case columns.Sheet != "" && !slices.ContainsFunc(paths, isWorkbook):
		return fmt.Errorf("--sheet is for workbooks, and %s is a text file", paths[0])
	case columns.Encoding != "" && !slices.ContainsFunc(paths, isText):
		return fmt.Errorf("--encoding is for text files, and %s is a workbook", paths[0])
	}
	var seen []os.FileInfo
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			continue // opening it will say why
		}
		if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			return fmt.Errorf("%s is given twice", path)
		}
		seen = append(seen, info)
	}
	return nil
}

// eachTable opens the files in turn. If there are several, rows and errors say which they are from.
func eachTable(paths []string, columns Columns, read func(*table) error) error {
	for _, path := range paths {
		t, err := openTable(path, columns)
		if err != nil && len(paths) > 1 {
			return fmt.Errorf("%s: %w", path, err)
		}
		if err != nil {
			return err
		}
		t.path = path
		if len(paths) > 1 {
			t.showPath()
		}
		err = read(t)
		t.close()
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *table) showPath() {
	t.header.file = t.path
	for i, note := range t.notes {
		t.notes[i] = t.path + ": " + note
	}
	rows := t.rows
	t.rows = func() (row, error) {
		r, err := rows()
		if err != nil {
			return r, fmt.Errorf("%s: %w", t.path, err)
		}
		r.file = t.path
		return r, nil
	}
}

// eachRow reads the rows below the header.
func (t *table) eachRow(read func(row) error) error {
	for {
		r, err := t.rows()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := read(r); err != nil {
			return err
		}
	}
}
