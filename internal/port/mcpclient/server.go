package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	strict "github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// These numbers are ours.
const (
	// MaxResult keeps a result within one record of the journal.
	MaxResult = 32 << 10
	// Patience bounds one use of a server.
	Patience = 5 * time.Second
	// rest is how long a server that has not answered is left alone, so that a sweep does not wait for it at each subject.
	rest = 10 * time.Second
	// trustFor is how long a comparison of the grants holds.
	trustFor = 5 * time.Minute
)

// ErrGrant means that a grant does not fit what the server declares. Refuse to start.
var ErrGrant = errors.New("a grant does not fit the server")

// ErrRefused means that a server which is otherwise well has answered one call with an error.
// Its words are left out, since they may be about a customer.
var ErrRefused = errors.New("it has answered with an error; look at the server's log")

// A Server is the client of one, with what it is granted for. It is safe for concurrent use.
type Server struct {
	URL   string
	Token func(context.Context) (string, error)
	// Reads and Prompts name all that may be asked of it.
	Reads, Prompts []string
	Now            func() time.Time
	// Transport defaults to [http.DefaultTransport].
	Transport http.RoundTripper

	mu       sync.Mutex
	compared time.Time
	failed   time.Time
	failure  error
}

// Compare checks the grants against what the server declares.
func (s *Server) Compare(ctx context.Context) error {
	return s.attempt(ctx, func(context.Context, *mcp.ClientSession) error { return nil })
}

// transportCodes are those under which the SDK reports a connection that has failed.
var transportCodes = []int64{-32004, -32005}

// Read calls a granted tool, and returns its whole result.
func (s *Server) Read(ctx context.Context, tool string, arguments json.RawMessage) (json.RawMessage, error) {
	if !slices.Contains(s.Reads, tool) {
		return nil, fmt.Errorf("%s is not granted", tool)
	}
	var result *mcp.CallToolResult
	err := s.use(ctx, func(ctx context.Context, session *mcp.ClientSession) (err error) {
		result, err = session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if answer, ok := errors.AsType[*jsonrpc.Error](err); ok && !slices.Contains(transportCodes, answer.Code) {
			result, err = &mcp.CallToolResult{IsError: true}, nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if result.IsError {
		return nil, ErrRefused
	}
	text, err := JSON(result)
	if err != nil {
		return nil, err
	}
	return whole(text)
}

// whole refuses a result that is too long to record, or is only a part.
func whole(text json.RawMessage) (json.RawMessage, error) {
	var page struct {
		Next      string `json:"next_cursor,case:ignore"`
		More      bool   `json:"has_more,case:ignore"`
		Truncated bool   `json:"truncated"`
	}
	switch {
	case len(text) > MaxResult:
		return nil, fmt.Errorf("the result has more than %d bytes", MaxResult)
	case strict.Unmarshal(text, &page) != nil:
		return nil, errors.New("the result is not a JSON object")
	case page.Next != "" || page.More || page.Truncated:
		return nil, errors.New("the result is one page of several; have the tool return the whole record")
	}
	return text, nil
}

// Prompt returns the paragraphs of a granted prompt. They are for people to read.
func (s *Server) Prompt(ctx context.Context, name string) (paragraphs []string, _ error) {
	if !slices.Contains(s.Prompts, name) {
		return nil, fmt.Errorf("%s is not granted", name)
	}
	err := s.use(ctx, func(ctx context.Context, session *mcp.ClientSession) error {
		prompt, err := session.GetPrompt(ctx, &mcp.GetPromptParams{Name: name})
		if err != nil {
			return err
		}
		for _, m := range prompt.Messages {
			if m != nil {
				if text, ok := m.Content.(*mcp.TextContent); ok {
					paragraphs = append(paragraphs, text.Text)
				}
			}
		}
		return nil
	})
	return paragraphs, err
}

// use is attempt, unless the server has only just failed.
func (s *Server) use(ctx context.Context, do func(context.Context, *mcp.ClientSession) error) error {
	s.mu.Lock()
	resting, failure := s.Now().Before(s.failed.Add(rest)), s.failure
	s.mu.Unlock()
	if resting {
		return failure
	}
	err := s.attempt(ctx, do)
	if err != nil && ctx.Err() == nil {
		s.mu.Lock()
		s.failed, s.failure = s.Now(), err
		s.mu.Unlock()
	}
	return err
}

// attempt has a session of its own, since one that is kept does not outlive a frozen function or a server's restart.
func (s *Server) attempt(ctx context.Context, do func(context.Context, *mcp.ClientSession) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	defer func() {
		switch {
		case err == nil, errors.Is(err, ErrGrant):
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			err = fmt.Errorf("it has not answered within %s", Patience)
		default:
			err = fmt.Errorf("the call has failed with %.200q", err.Error())
		}
	}()
	token, err := s.Token(ctx)
	if err != nil {
		return err
	}
	via := &http.Client{Transport: s.Transport, Timeout: Patience}
	if via.Transport == nil {
		via.Transport = http.DefaultTransport
	}
	session, err := Dial(ctx, s.URL, via, func(r *http.Request) error {
		r.Header.Set("Authorization", "Bearer "+token)
		return nil
	})
	if err != nil {
		return err
	}
	defer session.Close()
	if err := s.compare(ctx, session); err != nil {
		return err
	}
	return do(ctx, session)
}

func (s *Server) compare(ctx context.Context, session *mcp.ClientSession) error {
	s.mu.Lock()
	recent := s.Now().Before(s.compared.Add(trustFor))
	s.mu.Unlock()
	if recent {
		return nil
	}
	declared := session.InitializeResult().Capabilities
	tools, prompts := slices.Clone(s.Reads), slices.Clone(s.Prompts)
	if len(tools) > 0 && declared != nil && declared.Tools != nil {
		for tool, err := range session.Tools(ctx, nil) {
			if err != nil {
				return err
			}
			if slices.Contains(s.Reads, tool.Name) && (tool.Annotations == nil || !tool.Annotations.ReadOnlyHint) {
				return fmt.Errorf("%w: it does not declare %s as read-only; take that out of reads, or have the server set readOnlyHint", ErrGrant, tool.Name)
			}
			tools = slices.DeleteFunc(tools, func(name string) bool { return name == tool.Name })
		}
	}
	if len(prompts) > 0 && declared != nil && declared.Prompts != nil {
		for prompt, err := range session.Prompts(ctx, nil) {
			if err != nil {
				return err
			}
			prompts = slices.DeleteFunc(prompts, func(name string) bool { return name == prompt.Name })
		}
	}
	if missing := slices.Concat(tools, prompts); len(missing) > 0 {
		return fmt.Errorf("%w: it does not have %s; correct the name, or take it out", ErrGrant, missing[0])
	}
	s.mu.Lock()
	s.compared = s.Now()
	s.mu.Unlock()
	return nil
}
