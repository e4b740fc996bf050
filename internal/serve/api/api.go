// Package api is the JSON API, as one handler for every runtime. Each route
// names the right that it needs, and Cedar decides before the body is read (G12).
package api

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/changes"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/erasure"
	"github.com/klaerfall/klaerfall/internal/engine/notary"
	"github.com/klaerfall/klaerfall/internal/engine/rounds"
	"github.com/klaerfall/klaerfall/internal/engine/sources"
	"github.com/klaerfall/klaerfall/internal/engine/talks"
	"github.com/klaerfall/klaerfall/internal/port/auth"
	"github.com/klaerfall/klaerfall/internal/port/mcpclient"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/report/webhooks"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// A Server holds what the routes need.
type Server struct {
	DB      *store.DB
	Door    *admission.Door
	Sources *sources.Keeper
	Rounds  *rounds.Rounds
	Desk    *decisions.Desk
	Counsel *counsel.Office
	Talks   *talks.Parlour
	Site    *mako.Site
	Notary  *notary.Notary
	Eraser  *erasure.Eraser
	// Webhooks holds the secret of each one that may call us.
	Webhooks  map[string]webhooks.Secret
	Agents    *agents.Live
	Workshop  *changes.Workshop
	Policy    *policy.Set
	Producers policy.Producers
	Verify    func(ctx context.Context, token string) (auth.Identity, error)
	SignIn    client.SignIn
	Limits    Limits
	Log       *slog.Logger
	// Specialists are those that are switched on, and Servers what they read from.
	Specialists []*specialist.Specialist
	Servers     map[string]*mcpclient.Server
	Protocols   Protocols

	api        huma.API
	registered []registration
}

type registration struct {
	operation string
	right     policy.Action
}

// Handler builds the routes.
func (s *Server) Handler() http.Handler {
	config := huma.DefaultConfig("Klärfall", "1")
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	config.Formats = map[string]huma.Format{"application/json": shallowJSON, "json": shallowJSON}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"oidc": {Type: "http", Scheme: "bearer", BearerFormat: "JWT"}}
	mux := http.NewServeMux()
	s.api = humago.New(mux, config)

	s.serviceRoutes()
	s.eventRoutes()
	s.sourceRoutes()
	s.caseRoutes()
	s.listingRoutes()
	s.analyticsRoutes()
	s.decisionRoutes()
	s.workRoutes()
	s.peopleRoutes()
	s.absenceRoutes()
	s.agentRoutes()
	s.rosterRoutes()
	s.changeRoutes()
	s.crewRoutes()
	s.conversationRoutes()
	s.policyRoutes()
	s.stepRoutes()
	s.egressRoutes()
	s.memoryRoutes()
	s.evidenceRoutes()
	s.logRoutes()
	s.erasureRoutes()
	s.webhookRoutes()
	s.partnerRoutes()
	s.ledgerRoutes()
	s.onboardingRoutes()
	s.settlementRoutes()
	s.knowledgeRoutes()
	s.calendarRoutes()
	s.insightRoutes()
	s.protocolRoutes()
	s.describeProblems()

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		if fallback, pattern := mux.Handler(r); pattern == "" {
			noRoute(w, r, fallback)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// noRoute gives the router's own 404 or 405 as a problem.
func noRoute(w http.ResponseWriter, r *http.Request, fallback http.Handler) {
	plain := httptest.NewRecorder()
	fallback.ServeHTTP(plain, r)
	p := problemf(http.StatusNotFound, "there is no such route; /openapi.json lists them")
	if allow := plain.Header().Get("Allow"); allow != "" {
		w.Header().Set("Allow", allow)
		p = problemf(http.StatusMethodNotAllowed, "this route takes %s", allow)
	}
	p.write(w)
}

// A body is an answer that has only a body.
type body[T any] struct{ Body T }

func answer[T any](value T, err error) (*body[T], error) { return &body[T]{value}, err }

type principalKey struct{}

// route is the only way to register an operation, so none can lack a right.
// pattern is a method and a path.
func route[In, Out any](s *Server, pattern string, right policy.Action, op huma.Operation, handle func(context.Context, policy.Principal, *In) (*Out, error)) {
	op.Method, op.Path, _ = strings.Cut(pattern, " ")
	s.registered = append(s.registered, registration{op.OperationID, right})
	op.Middlewares = huma.Middlewares{s.guard(right)}
	if right != policy.ReadService {
		op.Security = []map[string][]string{{"oidc": {}}}
	}
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		who, _ := ctx.Value(principalKey{}).(policy.Principal)
		out, err := handle(ctx, who, in)
		if err != nil {
			p := s.problem(ctx, err)
			return nil, huma.ErrorWithHeaders(p, p.header())
		}
		return out, nil
	})
}

func operation(id, summary string) huma.Operation {
	return huma.Operation{OperationID: id, Summary: summary}
}

func (s *Server) guard(right policy.Action) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		who, err := s.identify(ctx, right)
		if err == nil {
			err = s.Limits.allow(who.ID, right, ctx.Operation().DefaultStatus == http.StatusAccepted, s.DB.Now())
		}
		if err == nil && right != policy.ReadService && right != policy.PublishEvent { // the door sees to that itself
			err = s.Agents.Refresh(ctx.Context())
		}
		if err == nil {
			err = s.admit(ctx.Context(), who, right, ctx.Operation().OperationID)
		}
		r, w := humago.Unwrap(ctx)
		if err == nil {
			err = checkQuery(r, ctx.Operation())
		}
		if err != nil {
			s.problem(ctx.Context(), err).write(w)
			return
		}
		next(huma.WithValue(ctx, principalKey{}, who))
	}
}

// checkQuery refuses a parameter that is given twice, of which the library would take the first.
// It also takes an empty time for none, so that a script's unset variable would go unnoticed.
func checkQuery(r *http.Request, op *huma.Operation) error {
	query := r.URL.Query()
	for name, values := range query {
		if len(values) > 1 {
			return problemf(http.StatusBadRequest, "the query has %.50q more than once; give it one value", name)
		}
	}
	for _, p := range op.Parameters {
		if p.Schema.Format == "date-time" && query.Has(p.Name) && query.Get(p.Name) == "" {
			return problemf(http.StatusUnprocessableEntity, "%s is empty; give an RFC 3339 time, or leave it out", p.Name)
		}
	}
	return nil
}

// identify takes the caller from a verified token and from nothing else (G5).
func (s *Server) identify(ctx huma.Context, right policy.Action) (policy.Principal, error) {
	if right == policy.ReadService {
		return policy.Principal{}, nil
	}
	scheme, token, _ := strings.Cut(ctx.Header("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return policy.Principal{}, problemf(http.StatusUnauthorized, "this route needs a token; send it as Authorization: Bearer")
	}
	id, err := s.Verify(ctx.Context(), strings.TrimSpace(token))
	return policy.Caller(id.Subject, id.Name, id.Roles), err
}

func (s *Server) serviceRoutes() {
	type none = struct{}
	healthy := client.Health{Status: "ok"}
	route(s, "GET /health", policy.ReadService, operation("health", "Whether the process answers"),
		func(context.Context, policy.Principal, *none) (*body[client.Health], error) {
			return answer(healthy, nil)
		})
	route(s, "GET /health/ready", policy.ReadService, operation("ready", "Whether the store answers too"),
		func(ctx context.Context, _ policy.Principal, _ *none) (*body[client.Health], error) {
			_, err := s.DB.Table.Get(ctx, table.Key{Partition: "health", Sort: "health"})
			return answer(healthy, err)
		})
	route(s, "GET /v1/sign-in", policy.ReadService, operation("sign-in", "Where a person gets a token"),
		func(context.Context, policy.Principal, *none) (*body[client.SignIn], error) {
			return answer(s.SignIn, nil)
		})
	route(s, "GET /openapi.json", policy.ReadService, operation("openapi", "This document"),
		func(context.Context, policy.Principal, *none) (*body[json.RawMessage], error) {
			return answer[json.RawMessage](json.Marshal(s.api.OpenAPI()))
		})
}
