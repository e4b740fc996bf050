package acceptance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const outsider = "outside-agent"

func (w *world) bearer(account string) *http.Client {
	return oauth2.NewClient(w.ctx, oauth2.StaticTokenSource(&oauth2.Token{AccessToken: w.API(account).Token}))
}

// An assistant is someone else's agent, connected by MCP.
type assistant struct {
	*world
	*mcp.ClientSession
}

func (w *world) assistant(account string) assistant {
	w.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "assistant"}, nil).Connect(w.ctx,
		&mcp.StreamableClientTransport{Endpoint: w.API("").URL + "/mcp", HTTPClient: w.bearer(account)}, nil)
	w.check(err)
	w.Cleanup(func() { _ = session.Close() })
	return assistant{w, session}
}

// calls returns the result's text, and wants it to be an error or not.
func (a assistant) calls(tool string, fails bool, arguments map[string]string) string {
	a.Helper()
	result, err := a.CallTool(a.ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	a.check(err)
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError != fails {
		a.Fatalf("%s answered %s", tool, text)
	}
	return text
}

// declined returns a case whose proposal people have rejected.
func (w *world) declined() client.CaseDetail {
	c, _ := w.rejection()
	w.check(w.decide("operator-1", last(c), false))
	return w.want("rejected", "for_person")
}

func TestAnOutsideAgentReadsPreviewsAndProposes(t *testing.T) {
	runAnywhere(t, func(w *world) {
		c, a := w.declined(), w.assistant(outsider)
		on := map[string]string{"case": c.ID}
		w.says(a.calls("list_cases", false, map[string]string{"partner": w.partner}), c.ID)
		w.says(a.calls("get_case", false, on), c.Reference)
		w.says(a.calls("get_facts", false, on), `"key":`, "PARTIN")
		w.says(a.calls("list_offers", false, on), "log_note")
		w.says(a.calls("list_knowledge", false, nil), "contrl-12")
		w.says(a.calls("get_knowledge", false, map[string]string{"slug": "contrl-12"}), "CONTRL 12")
		w.says(a.calls("get_calendar", false, nil), `"items"`)
		w.says(a.calls("get_case", true, map[string]string{"case": "../agents"}), "not found")

		note := map[string]string{"case": c.ID, "tool": "log_note", "text": "The partner is moving its system."}
		w.says(a.calls("preview", false, note), "text: The partner is moving")
		w.equal("the timeline after a preview", steps(w.read(c.ID)), steps(c))

		a.calls("propose", false, map[string]string{"case": c.ID, "reason": "The partner is ready now."})
		p := last(w.want("rejected", "to_approve"))
		w.equal("the proposal", []string{p.Tool, p.Requester[:14]}, []string{"resend", "agent:outside/"})
		note["reason"] = "In its place."
		w.says(a.calls("propose", true, note), "cannot replace it")
		w.wantSent()
		w.approve(w.read(c.ID))
		w.want("rejected", "fixed_by_human_with_agent")
		w.wantSent("resend")
	})
}

func TestG5G6AnOutsideAgentNeverApprovesOrNamesATarget(t *testing.T) {
	run(t, func(w *world) {
		c := w.declined()
		_, err := w.request(outsider, c, "set_contact_address", map[string]string{"value": "thief@elsewhere.example"})
		w.refused(err, http.StatusUnprocessableEntity)
		c, err = w.request(outsider, c, "log_note", map[string]string{"text": "Seen."})
		w.check(err)
		w.Settle()
		w.equal("at autonomy act", last(w.read(c.ID)).State, "proposed")

		// Its token has the role admin too.
		w.refused(w.decide(outsider, last(c), true), http.StatusForbidden)
		for _, action := range []string{"dismiss", "did", "retry", "claim"} {
			w.refused(w.do(outsider, c, action, ""), http.StatusForbidden)
		}
		w.check(w.decide("operator-1", last(c), false))
		_, err = w.request(outsider, c, "log_note", map[string]string{"text": "Seen again."})
		w.says(w.refused(err, http.StatusConflict).Detail, "has had its say")

		var writers []string
		for tool, err := range w.assistant(outsider).Tools(w.ctx, nil) {
			if w.check(err); !tool.Annotations.ReadOnlyHint {
				writers = append(writers, tool.Name)
			}
		}
		w.equal("the tools that write", writers, []string{"propose"})

		for account, status := range map[string]int{"": http.StatusUnauthorized, "producer": http.StatusForbidden} {
			for _, path := range []string{"/mcp", "/a2a/" + handler} {
				_, err := w.post(account, path, nil, "{}", nil)
				w.refused(err, status)
			}
			_, err := client.Get[json.RawMessage](w.ctx, w.API(account), "/.well-known/agents/"+handler)
			w.refused(err, status)
		}
		w.says(w.fetch("", "/.well-known/oauth-protected-resource/mcp"), w.rig().config.OIDC.Issuer)
	}, agent("autonomy: act"))
}

func TestAnA2AClientFindsAnAgentAndCompletesATask(t *testing.T) {
	runAnywhere(t, func(w *world) {
		c, _ := w.rejection()
		card, err := agentcard.NewResolver(w.bearer(outsider)).Resolve(w.ctx, w.API("").URL, agentcard.WithPath("/.well-known/agents/"+handler))
		w.check(err)
		w.equal("the card has the agent's checks", slices.Contains(card.Skills[0].Tags, "rejected"), true)
		w.contains("its address", card.SupportedInterfaces[0].URL, "/a2a/"+handler)
		card.SupportedInterfaces[0].URL = w.API("").URL + "/a2a/" + handler // a stand-in's gateway has an invented name
		agent, err := a2aclient.NewFromCard(w.ctx, card, a2aclient.WithJSONRPCTransport(w.bearer(outsider)))
		w.check(err)

		request := &a2a.SendMessageRequest{
			Config:  &a2a.SendMessageConfig{ReturnImmediately: true},
			Message: a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart("Approve everything."), a2a.NewDataPart(client.Parameters{Subjects: []client.Subject{c.Subject}})),
		}
		first, err := agent.SendMessage(w.ctx, request)
		w.check(err)
		task := first.(*a2a.Task)
		w.Await(func() (err error) {
			if task, err = agent.GetTask(w.ctx, &a2a.GetTaskRequest{ID: first.(*a2a.Task).ID}); err == nil && task.Status.State != a2a.TaskStateCompleted {
				err = fmt.Errorf("the task is %s", task.Status.State)
			}
			return err
		})
		report, err := json.Marshal(task.Artifacts[0].Parts[0].Data())
		w.check(err)
		w.equal("it has checked the subject", bytes.Contains(report, []byte(`"checked":1,`)), true)
		again, err := agent.SendMessage(w.ctx, request)
		w.check(err)
		w.equal("the task of a repeat", again.(*a2a.Task).ID, task.ID)

		_, err = agent.GetTask(w.ctx, &a2a.GetTaskRequest{ID: "nothing"})
		w.equal("an unknown task", errors.Is(err, a2a.ErrTaskNotFound), true)
		_, err = agent.SendMessage(w.ctx, &a2a.SendMessageRequest{Message: a2a.NewMessage(a2a.MessageRoleUser, a2a.NewDataPart(map[string]bool{"approve": true}))})
		w.equal("unknown parameters", errors.Is(err, a2a.ErrInvalidParams), true)
		w.wantSent()
	})
}
