// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"fmt"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// Write replaces the file at path, keeping its permissions and any symbolic
// link to it. Windows has no atomic replacement, and gets a plain write.
func Write(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := maybe.WriteFile(path, data, 0o644); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
