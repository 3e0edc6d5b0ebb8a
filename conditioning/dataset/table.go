package dataset

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/go-pavlov/pavlov/internal/spelling"
)

const headerWithin = 100 // rows: more than any title or preamble

// A table is a text file or a sheet, read as far as its header.
type table struct {
	path, name string // the name is for [fileColumn]
	header     row
	rows       source
	close      func()
	separator  rune     // 0 for a sheet
	notes      []string // for [conditioning.Data.Notes]
}

// A source returns one row after another, and then io.EOF. It may reuse a row's cells.
type source func() (row, error)

type row struct {
	location
	cells  []string
	hidden bool
	odd    map[int]oddity // by the cell's place
}

// A location is where people find a row in their own programs.
type location struct {
	file   string // empty if only one is being read
	number int    // of the line or row
}

func (l location) String() string {
	if l.file == "" {
		return fmt.Sprint("row ", l.number)
	}
	return fmt.Sprintf("row %d of %s", l.number, l.file)
}

func (r row) clone() row {
	r.cells = slices.Clone(r.cells)
	return r
}

func filled(cell string) bool { return trim(cell) != "" }

func openTable(path string, columns Columns) (*table, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller adds the path
	}
	if info.Size() > maxFileBytes {
		return nil, fmt.Errorf("it is over the limit of %d GiB", maxFileBytes>>30)
	}
	if isWorkbook(path) {
		return openWorkbook(path, columns)
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".xls", ".ods", ".numbers", ".sav", ".rds", ".rdata", ".mat", ".psydat", ".json":
		return nil, errors.New("save it as .xlsx or .csv")
	}
	return openText(path, info.Size(), columns)
}

func isWorkbook(path string) bool {
	return slices.Contains([]string{".xlsx", ".xlsm"}, strings.ToLower(filepath.Ext(path)))
}

// findHeader reads as far as the first row that has all the columns. If there
// is none, the error is a [*missingColumns].
func findHeader(rows source, columns Columns) (row, error) {
	nearest := &missingColumns{missing: newLayout(columns, nil).locate(nil)}
	for range headerWithin {
		r, err := rows()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return row{}, err
		}
		missing := newLayout(columns, r.cells).locate(r.cells)
		if len(missing) == 0 {
			return r.clone(), nil
		}
		nearest = nearer(nearest, &missingColumns{missing, slices.Clone(r.cells)})
	}
	return row{}, nearest
}

type missingColumns struct{ missing, header []string }

func (m *missingColumns) Error() string {
	const listed = 40
	message := fmt.Sprintf("no header has the columns %q; the nearest row is %.40q", m.missing, m.header[:min(len(m.header), listed)])
	whole := strings.Join(m.header, "")
	if strings.ContainsRune(whole, 0) {
		return message + "; if the text is UTF-16, give --encoding utf-16"
	}
	if strings.ContainsRune(whole, unicode.ReplacementChar) {
		return message + "; " + notUTF8
	}
	if name, ok := spelling.Nearest(m.header, m.missing[0]); ok {
		return fmt.Sprintf("%s; did you mean %q?", message, name)
	}
	return message
}

func nearer(a, b *missingColumns) *missingColumns {
	if a == nil || len(b.missing) < len(a.missing) || len(b.missing) == len(a.missing) && len(b.header) > len(a.header) {
		return b
	}
	return a
}
