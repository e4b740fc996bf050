// Package inbox is the pages that operators work in. It is a client of the API
// and nothing more, so a page can do only what its reader's token can.
//
// A page is a function of a [visit], registered with [server.handle]. It reads
// through v.api and ends in v.show or, after a POST, in v.redirect. Its words are
// in text/AREA.LANGUAGE.yaml and its styles in static/AREA.css; both are found by name.
package inbox

//go:generate go tool templ generate

import (
	"log/slog"
	"net/http"
	"time"
)

const home = "/inbox/"

// Config holds what the pages need.
type Config struct {
	// API is called in this process, with the Authorization header of the page's request.
	API http.Handler
	Now func() time.Time
	Log *slog.Logger
}

type server struct {
	Config
	mux *http.ServeMux
}

// New returns the handler for all below /inbox/.
func New(c Config) http.Handler {
	s := &server{c, http.NewServeMux()}
	s.mux.HandleFunc("GET /inbox/static/{name}", serveAsset)
	s.handle("GET /inbox/signed-out", signedOut)
	s.handle("POST /inbox/language", switchLanguage)
	s.handle("/inbox/", func(*visit) error { return errNoPage })
	s.handle("GET /inbox/{$}", showList)
	s.handle("GET /inbox/cases/{id}", showCase)
	s.handle("POST /inbox/cases/{id}", actOnCase)
	s.handle("GET /inbox/cases/{id}/request", fresh(showOffers))
	s.handle("POST /inbox/cases/{id}/request", requestAction)
	s.handle("GET /inbox/cases/{id}/news", showNews)
	s.handle("GET /inbox/cases/{id}/next", step(+1))
	s.handle("GET /inbox/cases/{id}/previous", step(-1))
	s.handle("GET /inbox/review", fresh(showReview))
	s.handle("POST /inbox/review", decideAll)
	s.handle("GET /inbox/activity", showActivity)
	s.handle("GET /inbox/runs", fresh(showRuns))
	s.handle("POST /inbox/runs", cancelRun)
	s.handle("GET /inbox/runs/{id}", showRun)
	s.handle("GET "+memoryPath, showMemory)
	s.handle("POST "+memoryPath, forget)
	s.handle("GET "+sourcesPath, showSources)
	s.rosterRoutes()
	s.improvementRoutes()
	s.partnerRoutes()
	s.onboardingRoutes()
	s.settlementRoutes()
	s.knowledgeRoutes()
	s.absenceRoutes()
	s.analyticsRoutes()
	s.talkRoutes()
	s.handle("GET "+crewPath, fresh(showCrew))
	s.handle("POST "+crewPath, undoSetting)
	return s
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	s.mux.ServeHTTP(w, r)
}

// handle registers a page. An error that it returns is shown in its place.
func (s *server) handle(pattern string, page func(*visit) error) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := s.visit(w, r)
		if err := page(v); err != nil {
			s.fail(v, err)
		}
	})
}
