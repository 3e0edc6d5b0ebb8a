package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/xuri/excelize/v2"

	"github.com/go-pavlov/pavlov/internal/spelling"
)

func openWorkbook(path string, columns Columns) (*table, error) {
	book, err := excelize.OpenFile(path, excelize.Options{UnzipSizeLimit: maxFileBytes})
	if err != nil {
		return nil, fmt.Errorf("it is not a workbook that can be read: %w", err)
	}
	t, err := readWorkbook(book, columns)
	if err != nil {
		return nil, errors.Join(err, book.Close())
	}
	return t, nil
}

func readWorkbook(book *excelize.File, columns Columns) (*table, error) {
	name, notes, err := chooseSheet(book, columns)
	if err != nil {
		return nil, err
	}
	marks, err := readMarks(book, name)
	if err != nil {
		return nil, fmt.Errorf("sheet %q is damaged, so rows may be lost: %w", name, err)
	}
	cells, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	t := &table{rows: marks.apply(sheetRows(cells)), notes: notes}
	t.header, err = findHeader(t.rows, columns)
	if err != nil {
		return nil, errors.Join(err, cells.Close())
	}
	t.close = func() {
		_ = cells.Close()
		_ = book.Close()
	}
	return t, nil
}

func sheetRows(rows *excelize.Rows) source {
	number := 0
	return func() (row, error) {
		if !rows.Next() {
			return row{}, cmp.Or(rows.Error(), io.EOF)
		}
		number++
		cells, err := rows.Columns(excelize.Options{RawCellValue: true}) // as stored, not as rounded for display
		return row{location: location{number: number}, cells: cells}, err
	}
}

// chooseSheet returns the one sheet that has the columns, passing over hidden ones if it can.
func chooseSheet(book *excelize.File, columns Columns) (name string, notes []string, err error) {
	names := book.GetSheetList()
	if columns.Sheet != "" {
		i, err := spelling.Find(names, columns.Sheet, "sheet")
		if err != nil {
			return "", nil, err
		}
		return names[i], nil, nil
	}
	found, err := sheetsWithColumns(book, columns)
	if err != nil {
		return "", nil, err
	}
	var visible, hidden []string
	for _, name := range found {
		if shown, _ := book.GetSheetVisible(name); shown { // it fails only for a name that Rows refused
			visible = append(visible, name)
		} else {
			hidden = append(hidden, name)
		}
	}
	switch {
	case len(visible) > 1:
		return "", nil, fmt.Errorf("sheets %q all have these columns: keep one, or give --sheet %s", visible, quoted(visible[0]))
	case len(visible) == 0 && len(hidden) > 1:
		return "", nil, fmt.Errorf("only the hidden sheets %q have these columns: give --sheet %s, say", hidden, quoted(hidden[0]))
	case len(visible) == 0:
		return hidden[0], []string{fmt.Sprintf("Read sheet %q, which is hidden.", hidden[0])}, nil
	case len(hidden) > 0:
		notes = []string{fmt.Sprintf("Read sheet %q, and not the hidden %q with the same columns.", visible[0], hidden)}
	case len(names) > 1:
		notes = []string{fmt.Sprintf("Read sheet %q, the only one of %d with these columns.", visible[0], len(names))}
	}
	return visible[0], notes, nil
}

// sheetsWithColumns returns at least one sheet, or an error.
func sheetsWithColumns(book *excelize.File, columns Columns) ([]string, error) {
	var nearest *missingColumns
	var found []string
	for _, name := range book.GetSheetList() {
		rows, err := book.Rows(name)
		if err != nil {
			continue // a chart
		}
		_, err = findHeader(sheetRows(rows), columns)
		_ = rows.Close()
		if miss, ok := errors.AsType[*missingColumns](err); ok {
			nearest = nearer(nearest, miss)
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		found = append(found, name)
	}
	switch {
	case len(found) > 0:
		return found, nil
	case nearest != nil:
		return nil, nearest
	}
	return nil, errors.New("it has no sheets")
}

// name is what a spreadsheet calls a cell, such as E5.
func (c cell) name() string {
	name, _ := excelize.CoordinatesToCellName(c.column.place+1, c.row.number) // a sheet's own cells are in range
	return name
}
