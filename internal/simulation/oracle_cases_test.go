package simulation

import (
	"fmt"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
)

// matterIn returns the matter that a case is about. It is nil for a case about
// Klärfall itself, about a resend, or about a file whose rejection was long on its way.
func (w *world) matterIn(c cases.Case) *matter {
	if m := w.matterOf[c.Finding.Reference]; m != nil && m.kind == c.Kind && m.subject() == c.Subject.ID {
		return m
	}
	return nil
}

// provenBefore reports whether the facts showed m to be solved before the commit with that number.
func (w *world) provenBefore(m *matter, number int) bool {
	return m.solved && !slices.ContainsFunc(m.proof, func(file string) bool { return w.folded[file] == 0 || w.folded[file] >= number })
}

func nothingBeginsOnceCleared(w *world) error {
	for _, s := range w.steps {
		for _, kind := range []string{"opened", "proposed", "executing"} {
			if m := w.matterIn(s.is); m != nil && s.has(kind) && w.provenBefore(m, s.number) {
				return fmt.Errorf("case %s records %q though %v had cleared it", s.is.ID, kind, m.proof)
			}
		}
	}
	return nil
}

func closedOnlyIfSolved(w *world) error {
	for _, s := range w.steps {
		if s.was.Status == cases.Done && (s.is.Status != cases.Done || s.is.Outcome != s.was.Outcome) {
			return fmt.Errorf("case %s changed after it was closed", s.is.ID)
		}
		if m := w.matterIn(s.is); m != nil && s.has("closed") && s.is.Outcome != cases.Dismissed && (!m.solved || s.at.Before(m.solvedAt)) {
			return fmt.Errorf("case %s was closed as %s while %s was still %s", s.is.ID, s.is.Outcome, m.file.Reference, m.kind)
		}
	}
	return nil
}

func oneProblemOneCase(w *world) error {
	latest := map[[3]string]cases.Case{}
	declined := map[string]string{}
	for _, s := range w.steps {
		problem, fingerprint := [3]string{s.is.Agent, s.is.Kind, s.is.Subject.String()}, s.is.Finding.Fingerprint()
		before, known := latest[problem]
		if s.was.ID == "" && known {
			if before.Status != cases.Done || w.matterIn(s.is) != nil && before.Finding.Fingerprint() == fingerprint {
				return fmt.Errorf("case %s repeats case %s, which is %s %s", s.is.ID, before.ID, before.Status, before.Outcome)
			}
		}
		if s.was.ID == "" || before.ID == s.is.ID {
			latest[problem] = s.is
		}

		switch {
		case s.has("rejected"):
			declined[s.is.ID] = fingerprint
		case s.has("requested"), s.has("did"):
			delete(declined, s.is.ID)
		case s.has("proposed") && declined[s.is.ID] == fingerprint:
			return fmt.Errorf("case %s proposes unasked what a person has rejected", s.is.ID)
		}
	}
	return nil
}

// everyMatterEnds wants each agent to have closed what is solved, and to have
// given the rest to a person. Only a standing cap excuses it.
func everyMatterEnds(w *world) error {
	for _, agent := range w.agents {
		all := w.casesOf(agent)
		if slices.ContainsFunc(all, func(c cases.Case) bool { return c.Kind == "round_capped" && c.Status != cases.Done }) {
			continue
		}
		for _, c := range all {
			m := w.matterIn(c)
			if c.Status != cases.Done && c.Kind != "model_unusable" && c.Kind != "autonomy_dropped" && (c.Status != cases.ForPerson || m != nil && m.solved) {
				return fmt.Errorf("case %s (%s) is left %s: %s", c.ID, c.Kind, c.Status, c.Note)
			}
		}
		for _, m := range w.matters {
			if !m.solved && !slices.ContainsFunc(all, func(c cases.Case) bool { return w.matterIn(c) == m }) {
				return fmt.Errorf("%s is still %s, and %s has no case for it", m.file.Reference, m.kind, agent)
			}
		}
	}
	return nil
}

func (w *world) casesOf(agent string) (all []cases.Case) {
	for _, s := range w.steps {
		if s.was.ID == "" && s.is.Agent == agent {
			all = append(all, w.cases[s.is.ID])
		}
	}
	return all
}

func noRoundEndsSilently(w *world) error {
	for _, item := range w.table.scan("run#", "run") {
		run := decode[runs.Run](w, item)
		told := func(s *step) bool {
			return s.is.Kind == "round_capped" && slices.ContainsFunc(s.entries, func(e entry) bool { return e.Run == run.ID && e.Status == cases.Failed })
		}
		switch {
		case run.Status == runs.Running:
			return fmt.Errorf("run %s never ended", run.ID)
		case run.Status == runs.Capped && !slices.ContainsFunc(w.steps, told):
			return fmt.Errorf("run %s was capped, and no case says so", run.ID)
		}
	}
	return nil
}
