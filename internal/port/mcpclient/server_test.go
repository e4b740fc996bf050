package mcpclient_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/klaerfall/klaerfall/internal/port/mcpclient"
)

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

func granted(url string) *mcpclient.Server {
	return &mcpclient.Server{URL: url, Reads: []string{"tool9"}, Now: time.Now, Token: func(context.Context) (string, error) { return "token", nil }}
}

func TestItFindsAToolOnALaterPageAndTakesTextAsItIs(t *testing.T) {
	const exact = `{"eur": 0.10000000000000000001}`
	server := mcp.NewServer(&mcp.Implementation{Name: "office"}, &mcp.ServerOptions{PageSize: 2})
	for i := range 10 {
		server.AddTool(&mcp.Tool{Name: fmt.Sprint("tool", i), InputSchema: json.RawMessage(`{"type": "object"}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: exact}}}, nil
			})
	}
	site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer site.Close()

	s := granted(site.URL)
	if got, err := s.Read(t.Context(), "tool9", []byte("{}")); string(got) != exact {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := s.Read(t.Context(), "tool1", []byte("{}")); err == nil {
		t.Errorf("a tool that is not granted gave %s", got)
	}
}

func TestASlowServerIsGivenUpAndThenLeftAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := granted("http://127.0.0.1/mcp"), time.Now()
		s.Transport = transport(func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		})
		for range 100 {
			if _, err := s.Read(t.Context(), "tool9", []byte("{}")); err == nil || !strings.Contains(err.Error(), "not answered within 5s") {
				t.Fatal(err)
			}
		}
		if waited := time.Since(began); waited > 2*mcpclient.Patience {
			t.Errorf("100 reads have waited for %s", waited)
		}
		if err := s.Compare(t.Context()); err == nil || errors.Is(err, mcpclient.ErrGrant) {
			t.Errorf("a slow server is taken for a wrong grant: %v", err)
		}
	})
}
