package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

type server struct {
	*sdk.Server
	caller Caller
}

type (
	listing struct {
		View    string `json:"view,omitempty" jsonschema:"to_approve, for_person, failed, done, or open, which is the default and holds all that are not done."`
		Query   string `json:"q,omitempty" jsonschema:"Words to search for."`
		Partner string `json:"partner,omitempty" jsonschema:"An MP-ID."`
		Agent   string `json:"agent,omitempty" jsonschema:"An agent's slug."`
		Cursor  string `json:"cursor,omitempty" jsonschema:"The next of the page before."`
	}
	ofCase struct {
		Case string `json:"case" jsonschema:"A case's id."`
	}
	factsOf struct {
		ofCase
		Cursor string `json:"cursor,omitempty" jsonschema:"The next of the page before."`
	}
	page struct {
		Slug string `json:"slug" jsonschema:"From list_knowledge."`
	}
	period struct {
		Days int `json:"days,omitempty" jsonschema:"How far to look ahead, up to 366. The default is 42."`
	}
	action struct {
		ofCase
		Tool string `json:"tool,omitempty" jsonschema:"One from list_offers. Leave it out for the case's own remedy."`
		Text string `json:"text,omitempty" jsonschema:"Your own words, for an offer that has the argument text. Code sets all other arguments."`
	}
	proposal struct {
		action
		Reason string `json:"reason" jsonschema:"Why, for those who will decide."`
	}
)

func (c ofCase) path() string { return "/v1/cases/" + url.PathEscape(c.Case) }

func (a action) arguments() (json.RawMessage, error) {
	switch {
	case a.Text == "":
		return nil, nil
	case a.Tool == "":
		return nil, errors.New("a remedy takes no text; name an offer as tool, or leave text out")
	}
	return json.Marshal(map[string]string{"text": a.Text})
}

func (s server) addTools() {
	get(s, "list_cases", "List a page of cases.", func(in listing) string {
		query := client.Filter{Q: in.Query, Partner: in.Partner, Agent: in.Agent}.Values()
		query.Set("view", cmp.Or(in.View, "open"))
		query.Set("cursor", in.Cursor)
		return "/v1/cases?" + query.Encode()
	})
	get(s, "get_case", "Read a case, with its evidence, proposals and timeline.", ofCase.path)
	get(s, "get_facts", "Read what events have said about a case's subject.", func(in factsOf) string { return in.path() + "/facts?cursor=" + url.QueryEscape(in.Cursor) })
	get(s, "list_offers", "List the actions that can be proposed on a case, besides its remedy.", func(in ofCase) string { return in.path() + "/offers" })
	get(s, "list_knowledge", "List the pages on the market's processes and codes.", func(struct{}) string { return "/v1/knowledge" })
	get(s, "get_knowledge", "Read one of those pages.", func(in page) string { return "/v1/knowledge/" + url.PathEscape(in.Slug) })
	get(s, "get_calendar", "List the coming deadlines, of the market and of open cases.", func(in period) string { return "/v1/calendar?days=" + strconv.Itoa(cmp.Or(in.Days, 42)) })

	add(s, "preview", "See exactly what an action would send. Nothing is proposed or sent.", true, func(ctx context.Context, api *client.Client, in action) (any, error) {
		arguments, err := in.arguments()
		if err != nil {
			return nil, err
		}
		return api.Preview(ctx, in.Case, client.PreviewRequest{Tool: in.Tool, Arguments: arguments})
	})
	add(s, "propose", "Put an action into the inbox under your name. Nothing happens until people approve it.", false, func(ctx context.Context, api *client.Client, in proposal) (any, error) {
		arguments, err := in.arguments()
		if err != nil {
			return nil, err
		}
		if in.Tool == "" {
			return api.Work(ctx, in.Case, "propose-again", in.Reason)
		}
		return api.Request(ctx, in.Case, client.OfferRequest{Tool: in.Tool, Arguments: arguments, Remark: client.Remark{Reason: in.Reason}})
	})
}

// get adds a tool that returns a resource of the API as it is.
func get[In any](s server, name, about string, path func(In) string) {
	add(s, name, about, true, func(ctx context.Context, api *client.Client, in In) (any, error) {
		return client.Get[json.RawMessage](ctx, api, path(in))
	})
}

func add[In any](s server, name, about string, readOnly bool, run func(context.Context, *client.Client, In) (any, error)) {
	tool := &sdk.Tool{Name: name, Description: about, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: readOnly, DestructiveHint: new(false), OpenWorldHint: new(false)}}
	sdk.AddTool(s.Server, tool, func(ctx context.Context, r *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		var header http.Header
		if r.Extra != nil {
			header = r.Extra.Header
		}
		api, err := s.caller(ctx, header)
		if err != nil {
			return nil, nil, err
		}
		out, err := run(ctx, api, in)
		return nil, out, err
	})
}
