package inbox

import (
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"slices"

	spreadsheet "github.com/klaerfall/klaerfall/internal/market/sheet"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const (
	importPath = partnersPath + "/import"
	// maxImportForm holds the largest list, also in base64.
	maxImportForm = 2 * spreadsheet.MaxBytes

	importExample = "MP-ID;Name;Marktrolle;E-Mail;Ansprechpartner;Telefon\n9900000000029;Stadtwerke Musterstadt GmbH;NB;mako@musterstadt.example;Team MaKo;030 23125201"
)

var (
	errNoList    = mistake{http.StatusBadRequest, "import.no_file"}
	errLargeList = mistake{http.StatusRequestEntityTooLarge, "import.too_large"}
)

// An upload is a list on its way to being imported. The preview's form carries
// it back, so that nothing is stored until the reader has agreed.
type upload struct {
	name    string
	content []byte
}

func (u upload) encoded() string { return base64.StdEncoding.EncodeToString(u.content) }

func (v *visit) readUpload() (u upload, err error) {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxImportForm)
	err = v.r.ParseMultipartForm(maxImportForm) //nolint:gosec // the body is bounded, and so stays in memory
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return u, errLargeList
	} else if err != nil {
		return u, errBadForm
	}
	if form := v.r.PostForm; form.Has("content") {
		if u.content, err = base64.StdEncoding.DecodeString(form.Get("content")); err != nil {
			return u, errBadForm
		}
		u.name = form.Get("name")
		return u, nil
	}
	file, header, err := v.r.FormFile("file")
	if err != nil {
		return u, errNoList
	}
	defer file.Close()
	u.name = header.Filename
	u.content, err = io.ReadAll(file)
	return u, err
}

// showImports offers to choose a list. refused says what was wrong with the last one.
func showImports(v *visit, refused *failure) error {
	page, err := client.Get[client.Page[client.Import]](v.ctx(), v.api, link("/v1/partner-imports", v.pick("cursor")))
	if err != nil {
		return err
	}
	return v.show(frameOf(v.t("import.title"), "partners", refused), importsPage(v, page, refused))
}

// importList previews a list, or applies it if the form has a preview's hash.
// Whatever keeps it from being applied in full ends in a new preview.
func importList(v *visit) error {
	u, err := v.readUpload()
	if err != nil {
		return v.again(err, showImports)
	}
	var why *failure
	if hash := v.r.PostForm.Get("plan_hash"); hash != "" {
		done, err := v.api.Import(v.ctx(), u.name, u.content, hash)
		if err == nil && done.Complete {
			return v.redirect(partnersPath, notice{Key: "import.done", Name: v.t("import.partners", "Count", done.Written), Link: importPath})
		}
		why = &failure{http.StatusOK, v.t("import.stopped"), v.t("import.stopped_text", "Name", v.t("import.partners", "Count", done.Written))}
		if err != nil {
			var meant bool
			if *why, meant = v.explain(err); !meant {
				return err
			}
		}
	}
	preview, err := v.api.PreviewImport(v.ctx(), u.content)
	if err != nil {
		return v.again(err, showImports)
	}
	return v.show(frameOf(v.t("import.preview"), "partners", why), importPreviewPage(v, u, preview, why))
}

func importRowsWith(p client.ImportPreview, statuses ...string) []client.ImportRow {
	return slices.DeleteFunc(slices.Clone(p.Rows), func(r client.ImportRow) bool { return !slices.Contains(statuses, r.Status) })
}

var importTones = map[string]string{"new": "good", "changed": "accent", "faulty": "bad"}
