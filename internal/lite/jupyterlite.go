package lite

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"mime"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-pavlov/pavlov/internal/jupyter"
)

// jupyterLiteVersion is fixed, because the scripts in web mend things that
// it does. Run the browser tests before changing it.
const jupyterLiteVersion = "0.7.4"

// addJupyterLite adds the application, with our settings, and the files that it starts with.
func (all files) addJupyterLite(ctx context.Context, published files, source fs.FS, log io.Writer) error {
	prefix, err := jupyter.Fetch(ctx, "JupyterLite", "jupyterlite-core="+jupyterLiteVersion, log)
	if errors.Is(err, jupyter.ErrNoInstaller) {
		return errors.New("JupyterLite comes from conda-forge: install micromamba or conda, and pavlov will fetch it")
	} else if err != nil {
		return err
	}
	if err := errors.Join(all.unpack(os.DirFS(prefix)), all.addJupyterLicences(os.DirFS(prefix), source)); err != nil {
		return fmt.Errorf("cannot read JupyterLite: remove %s, and pavlov will fetch it again: %w", prefix, err)
	}
	all[liveFolder+"jupyter-lite.json"], err = webFiles.ReadFile("web/jupyter-lite.json")
	if err != nil {
		return err
	}
	// JupyterLite asks for these, of which we have none: extensions' settings, and saved layouts.
	all[liveFolder+"build/schemas/all_federated.json"] = []byte("[]")
	all[liveFolder+"api/workspaces/all.json"] = []byte("{}")
	for name, data := range published {
		all[liveFolder+"files/"+name] = data
	}
	for dir, entries := range listings(published) {
		listing := struct {
			Content []entry `json:"content"`
		}{entries}
		if all[path.Join(liveFolder, "api/contents", dir, "all.json")], err = json.Marshal(listing); err != nil {
			return err
		}
	}
	return nil
}

// unpack adds the ready-built application, which the Python package holds as an archive.
func (all files) unpack(prefix fs.FS) error {
	found, _ := fs.Glob(prefix, "lib/python*/site-packages/jupyterlite_core/jupyterlite-app-*.tgz") // the pattern is well formed
	if len(found) == 0 {
		return fs.ErrNotExist
	}
	file, err := prefix.Open(found[0])
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg || path.Ext(header.Name) == ".map" { // source maps are two thirds of it
			continue
		}
		if all[liveFolder+strings.TrimPrefix(header.Name, "package/")], err = io.ReadAll(archive); err != nil {
			return err
		}
	}
}

// An entry is a file or folder, as Jupyter's contents API lists it.
type entry struct {
	Name     string `json:"name"`
	Path     string `json:"path"`
	Type     string `json:"type"`
	MIMEType string `json:"mimetype"`
	Size     int    `json:"size"`
	Created  string `json:"created"`
	Modified string `json:"last_modified"`
	Writable bool   `json:"writable"`
}

// listings returns what is in each folder. The top one is ".".
func listings(published files) map[string][]entry {
	now := time.Now().UTC().Format(time.RFC3339)
	entries := map[string]entry{}
	for name, data := range published {
		// With a type of text, JupyterLite would take a data file for UTF-8.
		e := entry{Type: "file", MIMEType: "application/octet-stream", Size: len(data)}
		if image := mime.TypeByExtension(path.Ext(name)); strings.HasPrefix(image, "image/") {
			e.MIMEType = image
		}
		if path.Ext(name) == ".ipynb" {
			e.Type, e.MIMEType = "notebook", "application/json"
		}
		for ; name != "."; name = path.Dir(name) {
			e.Name, e.Path, e.Created, e.Modified, e.Writable = path.Base(name), name, now, now, true
			entries[name] = e
			e = entry{Type: "directory"}
		}
	}
	folders := map[string][]entry{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		folders[path.Dir(name)] = append(folders[path.Dir(name)], entries[name])
	}
	return folders
}
