package workshop

import (
	"context"
	"fmt"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A finding is an improvement as the deployment has it, with the files that two people have declared there.
type finding struct {
	client.Improvement
	Summary, Explanation string
	files                []string
}

func (j *Job) read(ctx context.Context) (*finding, error) {
	api, err := j.API(ctx)
	if err != nil {
		return nil, err
	}
	i, err := api.Improvement(ctx, j.Case)
	if err != nil {
		return nil, err
	}
	if i.State == "declined" {
		return nil, fmt.Errorf("people have declined the improvement %s; choose one that is open or adopted", i.ID)
	}
	c, err := api.Case(ctx, i.ID)
	if err != nil {
		return nil, err
	}
	crew, err := api.Crew(ctx)
	return &finding{i, c.Summary, c.Explanation, crew.Tiers.Files}, err
}

// evidence has no content of a case. It is indented, so that Markdown takes none of it for a link or a mention.
func (f *finding) evidence(wish string) string {
	lines := []string{f.Summary, f.Explanation, "Improvement: " + f.ID}
	if len(f.Cases) > 0 {
		lines = append(lines, "Cases: "+strings.Join(f.Cases, ", "))
	}
	if wish != "" {
		lines = append(lines, "Wish: "+wish)
	}
	return block(strings.Join(lines, "\n"))
}

func block(text string) string {
	return "    " + strings.NewReplacer("\r", "\n    ", "\n", "\n    ").Replace(text)
}

func (f *finding) brief(j *Job) string {
	scope := fmt.Sprintf("Change only files that match %s, and what `go generate` makes of those. Load nothing from another host.\n"+
		"Add a new file %sNAME_test.go.", strings.Join(f.files, " or "), agents.InboxFolder)
	if j.Tier == "c" {
		scope = "Touch nothing about rights, secrets, deletion or CI.\nAdd a Go test."
	}
	return fmt.Sprintf("Change Klärfall, whose source is in this folder, so that it helps with this finding:\n\n%s\n\n%s With it, `%s` must fail before your change and pass after it.\n"+
		"Leave the change in the folder. A person will review it.\n", f.evidence(j.Wish), scope, j.Test)
}

func (f *finding) description(j *Job, tests []string) string {
	return fmt.Sprintf("A coding worker has made this change in tier (%s). Nothing applies it but a person's merge, and then an upgrade.\n\n"+
		"## The finding\n\n%s\n\n## The test\n\nThis command passed before, failed with these tests alone, and passes with the change:\n\n%s\n",
		j.Tier, f.evidence(j.Wish), block(j.Test+"\n"+strings.Join(tests, "\n")))
}
