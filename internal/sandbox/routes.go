package sandbox

import (
	"crypto/subtle"
	"net/http"

	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// Handler serves the connector contract, and the routes that watch and direct
// the market. Without a ControlToken, serve it only where all callers are trusted.
func (m *Market) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /tools/{tool}/preview", withToken(m.cfg.PreviewToken, serve(m.preview)))
	mux.Handle("POST /tools/{tool}/execute", withToken(m.cfg.ExecuteToken, serve(m.execute)))
	mux.Handle("GET /actions/{key}", withToken(m.cfg.ExecuteToken, serve(m.lookup)))
	mux.Handle("/mcp", m.mcpHandler())
	mux.Handle("PUT /records/{tool}/{key}", m.control(serve(m.putRecord)))
	mux.Handle("GET /sent", m.control(serve(m.listSent)))
	mux.Handle("GET /mail", m.control(serve(m.listMail)))
	mux.Handle("PUT /partners/{mpid}", m.control(serve(m.putScript)))
	mux.Handle("PUT /master-data", m.control(serve(m.putMasterData)))
	return http.MaxBytesHandler(mux, maxRequestBytes)
}

func (m *Market) control(next http.Handler) http.Handler {
	if m.cfg.ControlToken == "" {
		return next
	}
	return withToken(m.cfg.ControlToken, next)
}

func bears(r *http.Request, token string) bool {
	return subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) == 1
}

func withToken(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !bears(r, token) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeProblem(w, refuse(http.StatusUnauthorized, "this operation needs its own bearer token"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (m *Market) preview(r *http.Request) (connector.Preview, error) {
	var req connector.PreviewRequest
	if err := readJSON(r, &req); err != nil {
		return connector.Preview{}, err
	}
	return view(r.Context(), m, func(s *state) (connector.Preview, error) {
		act, err := s.prepare(r.PathValue("tool"), req.Arguments)
		return act.plan, err
	})
}

// execute commits the call even when it refuses it, so that /sent shows every attempt.
func (m *Market) execute(r *http.Request) (connector.Receipt, error) {
	var (
		tool, key = r.PathValue("tool"), r.Header.Get(connector.KeyHeader)
		req       connector.ExecuteRequest
		receipt   connector.Receipt
	)
	malformed := readJSON(r, &req)
	if len(req.Arguments) > maxArgumentBytes {
		req.Arguments, malformed = nil, unprocessable("the arguments have more than %d bytes", maxArgumentBytes)
	}
	refused := malformed
	err := m.update(r.Context(), func(t *turn) error {
		t.entry.Call = &call{Tool: tool, Arguments: req.Arguments, Key: key}
		if malformed == nil {
			receipt, refused = t.execute(tool, key, req)
		}
		return nil
	})
	if err != nil {
		return connector.Receipt{}, err
	}
	return receipt, refused
}

// lookup keeps the promise that not_done stays true once not_after has passed.
// In one process the lock sees to that. Another process may have read its clock
// in time and still be appending, so there a fence takes that place in the log.
func (m *Market) lookup(r *http.Request) (action connector.Action, err error) {
	err = m.update(r.Context(), func(t *turn) error {
		if receipt, ok := t.state.receipts[r.PathValue("key")]; ok {
			action = connector.Action{Status: connector.Done, Receipt: receipt}
			return nil
		}
		action = connector.Action{Status: connector.NotDone}
		if m.cfg.Log != nil {
			t.entry.Fence = t.now
		}
		return nil
	})
	return action, err
}

type list[T any] struct {
	Items []T `json:"items"`
}

func listOf[T any](items []T) list[T] {
	if items == nil {
		items = []T{}
	}
	return list[T]{Items: items}
}

func (m *Market) listSent(r *http.Request) (list[call], error) {
	return view(r.Context(), m, func(s *state) (list[call], error) { return listOf(s.calls), nil })
}

func (m *Market) listMail(r *http.Request) (list[letter], error) {
	return view(r.Context(), m, func(s *state) (list[letter], error) { return listOf(s.mail), nil })
}

func (m *Market) putScript(r *http.Request) (Script, error) {
	var s Script
	if err := readJSON(r, &s); err != nil {
		return Script{}, err
	}
	return s, m.script(r.Context(), r.PathValue("mpid"), s)
}

type masterData struct {
	Revision *int `json:"revision"`
}

func (m *Market) putMasterData(r *http.Request) (masterData, error) {
	var data masterData
	if err := readJSON(r, &data); err != nil {
		return masterData{}, err
	}
	if data.Revision == nil || *data.Revision < 0 || *data.Revision > wire.MaxRevision {
		return masterData{}, unprocessable("revision must be a number from 0 to %d", wire.MaxRevision)
	}
	return data, m.update(r.Context(), func(t *turn) error {
		t.entry.Revision = data.Revision
		return nil
	})
}
