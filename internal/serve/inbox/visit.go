package inbox

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// maxForm is ours. It holds 200 decisions, or an edit and its reason, many times over.
const maxForm = 256 << 10

// A visit is one request for a page, with all that its templates need.
type visit struct {
	*speaker
	w   http.ResponseWriter
	r   *http.Request
	api *client.Client
	now time.Time

	// These are for templates: show sets them.
	me     client.Me
	counts client.Counts
	// names holds those of the partners on the page that have one.
	names map[string]string
	// display is nil until a setting is asked for.
	display []client.Setting
}

func (s *server) visit(w http.ResponseWriter, r *http.Request) *visit {
	api := client.InProcess(s.API, r.Header.Get("Authorization"))
	return &visit{speaker: speakerFor(r), w: w, r: r, api: api, now: s.Now()}
}

func (v *visit) ctx() context.Context { return v.r.Context() }

// can tells a template whether the reader has a right, such as deadline.read.
func (v *visit) can(right string) bool { return slices.Contains(v.me.Rights, right) }

// live reports whether the request refreshes a part of a page that is already shown.
func (v *visit) live() bool { return v.r.Header.Get("Hx-Request") == "true" }

// readForm fills v.r.PostForm.
func (v *visit) readForm() error {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxForm)
	err := v.r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return mistake{http.StatusRequestEntityTooLarge, "error.too_large"}
	} else if err != nil {
		return errBadForm
	}
	return nil
}

// typed returns a field of the form, with line ends as the person typed them.
func (v *visit) typed(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(v.r.PostForm.Get(name), "\r\n", "\n"))
}

// A frame is what the layout needs to know of a page.
type frame struct {
	Title string
	// Section is the entry of the navigation to mark: a view, or a name such as partners.
	Section string
	// Status is 200 unless set.
	Status int
}

// show answers with a page inside the layout.
func (v *visit) show(f frame, page templ.Component) (err error) {
	if v.me, err = client.Get[client.Me](v.ctx(), v.api, "/v1/me"); err != nil {
		return err
	}
	if v.counts, err = client.Get[client.Counts](v.ctx(), v.api, "/v1/counts"); err != nil {
		return err
	}
	return v.write(f.Status, layout(v, f, v.takeNotice(), page))
}

// write answers with c alone. Nothing is sent unless all of it renders.
func (v *visit) write(status int, c templ.Component) error {
	var page bytes.Buffer
	if err := c.Render(v.ctx(), &page); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(max(status, http.StatusOK))
	_, _ = page.WriteTo(v.w) // the reader has gone
	return nil
}

// download answers with a CSV file, in the form that a spreadsheet in the reader's language takes.
func (v *visit) download(name string, writeCSV func(w io.Writer, german bool) error) {
	v.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.w.Header().Set("Content-Disposition", `attachment; filename="klaerfall-`+name+`.csv"`)
	_ = writeCSV(v.w, v.lang == "de") // the reader has gone
}
