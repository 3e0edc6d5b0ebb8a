package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const (
	maxFileBytes = 2 << 30
	headerWithin = 100 // rows
)

// A table is a file's rows, from under its header.
type table struct {
	read       func() (cells []string, row int, err error) // io.EOF at the end
	close      func()
	semicolons bool
	ragged     bool // rows may stop short, as a sheet's do
	header     []string
	columns    map[string]int // by the name asked for
	cells      []string
	row        int
	err        error
}

func openTable(path string, wanted []string) (*table, error) {
	info, err := os.Stat(path)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case err != nil:
		return nil, errors.Unwrap(err)
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("it is over the limit of %d GiB", maxFileBytes>>30)
	case extension == ".xlsx" || extension == ".xlsm":
		return openWorkbook(path, wanted)
	case extension == ".xls" || extension == ".ods" || extension == ".numbers" || extension == ".sav":
		return nil, errors.New("save it as .xlsx or .csv")
	}
	return openText(path, wanted)
}

// openText takes the separator under which the wanted columns appear.
func openText(path string, wanted []string) (*table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text := bufio.NewReaderSize(transform.NewReader(file, textunicode.BOMOverride(textunicode.UTF8.NewDecoder())), 1<<20)
	start, _ := text.Peek(1 << 20) // an error here comes again when reading
	var lines io.Reader = text
	if !bytes.Contains(start, []byte("\n")) { // Excel's "CSV (Macintosh)"
		start, lines = bytes.Map(newline, start), transform.NewReader(text, runes.Map(newline))
	}
	var nearest *missingColumns
	for _, separator := range ",;\t|" {
		err = textTable(bytes.NewReader(start), separator).findHeader(wanted)
		if miss, ok := errors.AsType[*missingColumns](err); ok {
			nearest = nearer(nearest, miss)
			continue
		}
		t := textTable(lines, separator)
		t.close = func() { _ = file.Close() }
		if err = t.findHeader(wanted); err != nil {
			t.close()
		}
		return t, err
	}
	return nil, errors.Join(nearest, file.Close())
}

func newline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

func textTable(text io.Reader, separator rune) *table {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return &table{semicolons: separator == ';', read: func() ([]string, int, error) {
		cells, err := r.Read()
		if err != nil {
			return nil, 0, err
		}
		line, _ := r.FieldPos(0)
		return cells, line, nil
	}}
}

// openWorkbook takes the one sheet that has the wanted columns.
func openWorkbook(path string, wanted []string) (*table, error) {
	book, err := excelize.OpenFile(path, excelize.Options{UnzipSizeLimit: maxFileBytes})
	if err != nil {
		return nil, fmt.Errorf("it is not a workbook that can be read: %w", err)
	}
	var found *table
	var sheets []string
	var nearest *missingColumns
	for _, sheet := range book.GetSheetList() {
		rows, err := book.Rows(sheet)
		if err != nil {
			continue // a chart
		}
		row := 0
		t := &table{ragged: true, close: func() { _, _ = rows.Close(), book.Close() }, read: func() ([]string, int, error) {
			if row++; !rows.Next() {
				return nil, 0, cmp.Or(rows.Error(), io.EOF)
			}
			cells, err := rows.Columns(excelize.Options{RawCellValue: true}) // as stored, not as rounded for display
			return cells, row, err
		}}
		err = t.findHeader(wanted)
		if miss, ok := errors.AsType[*missingColumns](err); ok {
			nearest, _ = nearer(nearest, miss), rows.Close()
		} else if found, sheets = t, append(sheets, sheet); err != nil {
			t.close()
			return nil, fmt.Errorf("sheet %q: %w", sheet, err)
		}
	}
	switch {
	case len(sheets) == 1:
		return found, nil
	case len(sheets) > 1:
		err = fmt.Errorf("sheets %q all have these columns: keep one, or save it as CSV", sheets)
	case nearest != nil:
		err = nearest
	default:
		err = errors.New("it has no sheets")
	}
	return nil, errors.Join(err, book.Close())
}

type missingColumns struct{ missing, header []string }

func (m *missingColumns) Error() string {
	return fmt.Sprintf("no header has the columns %q; the nearest row is %.40q", m.missing, m.header[:min(len(m.header), 40)])
}

func nearer(a, b *missingColumns) *missingColumns {
	if a == nil || len(b.missing) < len(a.missing) || len(b.missing) == len(a.missing) && len(b.header) > len(a.header) {
		return b
	}
	return a
}

func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) })
}

// loose is a column's name with its case, and the spaces and underscores between its words, left out.
func loose(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(norm.NFC.String(trim(name)), func(r rune) bool {
		return unicode.IsSpace(r) || r == '_'
	}), " "))
}

// findHeader reads as far as the first row that has all the wanted columns.
func (t *table) findHeader(wanted []string) error {
	nearest := &missingColumns{missing: wanted}
	for range headerWithin {
		cells, row, err := t.read()
		if _, malformed := errors.AsType[*csv.ParseError](err); malformed {
			continue // a title with a quotation mark, or the wrong separator
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		miss := &missingColumns{header: slices.Clone(cells)}
		var ambiguous error
		t.columns = map[string]int{}
		for _, name := range wanted {
			at := matches(cells, func(cell string) bool { return trim(cell) == trim(name) })
			if len(at) == 0 {
				at = matches(cells, func(cell string) bool { return loose(cell) == loose(name) })
			}
			switch {
			case len(at) == 0:
				miss.missing = append(miss.missing, name)
			case len(at) > 1:
				ambiguous = fmt.Errorf("row %d: columns %d and %d could both be %q", row, at[0]+1, at[1]+1, name)
			case slices.Contains(slices.Collect(maps.Values(t.columns)), at[0]):
				ambiguous = fmt.Errorf("row %d: column %q is asked for twice", row, cells[at[0]])
			default:
				t.columns[name] = at[0]
			}
		}
		if len(miss.missing) == 0 {
			t.header = miss.header
			return ambiguous
		}
		nearest = nearer(nearest, miss)
	}
	return nearest
}

func matches(cells []string, match func(string) bool) (at []int) {
	for i, cell := range cells {
		if match(cell) {
			at = append(at, i)
		}
	}
	return at
}

// next moves to the next row of data, past blank rows and repeats of the header.
func (t *table) next() bool {
	filled := func(cell string) bool { return trim(cell) != "" }
	for {
		var err error
		switch t.cells, t.row, err = t.read(); {
		case errors.Is(err, io.EOF):
			return false
		case err != nil:
			t.err = err
		case !slices.ContainsFunc(t.cells, filled) || slices.Equal(t.cells, t.header):
			continue
		case !t.ragged && len(t.cells) > len(t.header) && slices.ContainsFunc(t.cells[len(t.header):], filled):
			t.err = fmt.Errorf("row %d has %d cells and the header %d: is there a decimal comma or a separator outside quotes?", t.row, len(t.cells), len(t.header))
		case !t.ragged && len(t.cells) < len(t.header) && slices.ContainsFunc(t.header[len(t.cells):], filled):
			t.err = fmt.Errorf("row %d has %d cells and the header %d: is it cut short, or not a trial?", t.row, len(t.cells), len(t.header))
		}
		return t.err == nil
	}
}

func (t *table) cell(column string) cell {
	c := cell{row: t.row, column: column}
	if i := t.columns[column]; i < len(t.cells) {
		c.text = trim(t.cells[i])
	}
	return c
}
