package workshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/go-github/v93/github"
)

// A Hub is one repository on GitHub. It can open a draft, and has no way to merge.
type Hub struct {
	pulls       *github.PullRequestsService
	owner, name string
}

// NewHub takes github.com's API unless it is given another's address.
func NewHub(address, token, repository string) (*Hub, error) {
	owner, name, _ := strings.Cut(repository, "/")
	switch {
	case owner == "" || name == "":
		return nil, errors.New("name the repository as OWNER/NAME, with --repository or GITHUB_REPOSITORY")
	case token == "":
		return nil, errors.New("set GITHUB_TOKEN to a token that may open pull requests there")
	}
	address = cmp.Or(address, "https://api.github.com")
	c, err := github.NewClient(github.WithAuthToken(token), github.WithURLs(&address, nil))
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	return &Hub{c.PullRequests, owner, name}, nil
}

// find returns the address of a branch's pull request, open or not, or "".
func (h *Hub) find(ctx context.Context, branch string) (string, error) {
	all, _, err := h.pulls.List(ctx, h.owner, h.name, &github.PullRequestListOptions{Head: h.owner + ":" + branch, State: "all"})
	if err != nil {
		return "", fmt.Errorf("GitHub does not list the pull requests (%w); check the token and the repository", err)
	}
	if len(all) == 0 {
		return "", nil
	}
	return all[0].GetHTMLURL(), nil
}

func (h *Hub) draft(ctx context.Context, branch, base, title, body string) (string, error) {
	pull, _, err := h.pulls.Create(ctx, h.owner, h.name, github.CreatePullRequest{Title: &title, Head: branch, Base: base, Body: &body, Draft: new(true)})
	if err != nil {
		return "", fmt.Errorf("the branch %s is pushed, and GitHub has opened no pull request (%w); correct that, and run this again", branch, err)
	}
	return pull.GetHTMLURL(), nil
}
