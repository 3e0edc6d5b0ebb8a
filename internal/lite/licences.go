package lite

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-pavlov/pavlov/kernelext/cell/machine"
)

const licencesFolder = kernelFolder + "licences/"

// A notice is who holds the copyright in some npm packages, and under which standard terms.
type notice struct {
	scope      string // or the name of a package that has none
	copyrights []string
	bsd, mit   bool
}

// missingNotices are for the packages that JupyterLite is built from and lists with
// no text, in build/third-party-licenses.json. They are as each project states them.
var missingNotices = []notice{
	{scope: "jupyterlab", bsd: true, copyrights: []string{"2015-2026 Project Jupyter Contributors"}},
	{scope: "lumino", bsd: true, copyrights: []string{"2019-2023 Project Jupyter Contributors", "2014-2017, PhosphorJS Contributors"}},
	{scope: "jupyter-notebook", bsd: true, copyrights: []string{"2001-2015, IPython Development Team", "2015-, Jupyter Development Team"}},
	{scope: "vega-lite", bsd: true, copyrights: []string{"2015, University of Washington Interactive Data Lab"}},
	{scope: "microsoft", mit: true, copyrights: []string{"Microsoft Corporation"}},
	{scope: "json-schema-merge-allof", mit: true, copyrights: []string{"Martin Hansen"}},
	{scope: "jupyter", bsd: true, mit: true, copyrights: []string{ // ydoc, and the components, which are made from Microsoft's
		"2021 Project Jupyter Contributors", "2022, Jupyter Development Team", "2022, David Brochart", "Microsoft Corporation",
	}},
}

// addJupyterLicences adds the notices that must go with a copy of the JupyterLite installed in prefix.
// Its own licence has the standard terms of the three-clause BSD licence, and pavlov's those of MIT's.
func (all files) addJupyterLicences(prefix, source fs.FS) error {
	found, _ := fs.Glob(prefix, "lib/python*/site-packages/jupyterlite_core-*.dist-info/licenses/LICENSE") // the pattern is well formed
	if len(found) == 0 {
		return fs.ErrNotExist
	}
	theirs, theirErr := fs.ReadFile(prefix, found[0])
	ours, ourErr := fs.ReadFile(source, "LICENSE")
	all[licencesFolder+"jupyterlite/LICENSE"] = theirs
	all[licencesFolder+machine.Library+"/LICENSE"] = ours
	for _, n := range missingNotices {
		text := "Copyright (c) " + strings.Join(n.copyrights, "\nCopyright (c) ") + "\nAll rights reserved.\n"
		if n.bsd {
			text += "\n" + string(standardTerms.Find(theirs))
		}
		if n.mit {
			text += "\n" + string(standardTerms.Find(ours))
		}
		all[licencesFolder+n.scope+"/LICENSE"] = []byte(text)
	}
	return errors.Join(theirErr, ourErr)
}

// standardTerms matches all of either licence below its copyright.
var standardTerms = regexp.MustCompile(`(?ms)^(Redistribution|Permission) .*`)

// The names under which modules give their terms.
var (
	noticeFile   = regexp.MustCompile(`(?i)licen[cs]e|^(copying|copyright|notice|patents|authors|ofl)\b`)
	noticeFolder = regexp.MustCompile(`(?i)licen[cs]es$`)
)

func isNotice(entry fs.DirEntry) bool {
	if entry.IsDir() {
		return noticeFolder.MatchString(entry.Name())
	}
	return noticeFile.MatchString(entry.Name()) && path.Ext(entry.Name()) != ".go"
}

// addGoLicences adds the notices that must go with copies of some packages: those in
// each one's folder, and in the folders above it as far as the top of its module.
func (all files) addGoLicences(packages []listedPackage) error {
	folders := map[string]string{}
	for _, p := range packages {
		if p.Module.Main {
			continue // a file of the user's is not published for its name
		}
		name, top := p.ImportPath, p.Module.Path
		if p.Standard {
			name, top = "go/src/"+name, "go"
		}
		for dir := p.Dir; len(name) >= len(top) && name != "."; name, dir = path.Dir(name), filepath.Dir(dir) {
			folders[name] = dir
		}
	}
	for name, dir := range folders {
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if err == nil && isNotice(entry) {
				err = all.addFolder(path.Join(licencesFolder, name, entry.Name()), filepath.Join(dir, entry.Name()))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
