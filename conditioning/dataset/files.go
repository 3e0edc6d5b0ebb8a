package dataset

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// checkFiles refuses an option that no file could use.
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
	return nil
}

// fileNames returns each file's name without its folder and ending or, if two are then alike, the paths.
func fileNames(paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(names))); len(distinct) < len(names) {
		return paths
	}
	return names
}

// eachTable opens the files in turn. If there are several, rows and errors say which they are from.
func eachTable(paths []string, columns Columns, read func(*table) error) error {
	names := fileNames(paths)
	for i, path := range paths {
		t, err := openTable(path, columns)
		if err != nil && len(paths) > 1 {
			return fmt.Errorf("%s: %w", path, err)
		}
		if err != nil {
			return err
		}
		t.path, t.name = path, names[i]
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
