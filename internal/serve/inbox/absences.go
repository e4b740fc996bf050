package inbox

import (
	"net/http"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const absencesPath = "/inbox/absences"

// pastAbsences is ours. It is how far back the page looks when asked to.
const pastAbsences = 366 * day

func (s *server) absenceRoutes() {
	s.handle("GET "+absencesPath, fresh(showAbsences))
	s.handle("POST "+absencesPath, changeAbsence)
}

// A roll is all that the page of absences shows.
type roll struct {
	Absences []client.Absence
	Past     bool
	// People can be named in the form.
	People []client.Person
	// Refused says why nothing was entered, confirmed or ended.
	Refused *failure
}

// reopens reports whether the form is shown again, for the reader to correct it.
func (r *roll) reopens(v *visit) bool {
	return r.Refused != nil && v.typed("do") == "enter" && v.can("absence.write")
}

func showAbsences(v *visit, refused *failure) (err error) {
	r, since := &roll{Past: v.r.URL.Query().Has("past"), Refused: refused}, time.Time{}
	if r.Past {
		since = v.now.Add(-pastAbsences)
	}
	if r.Absences, err = v.api.Absences(v.ctx(), since); err != nil {
		return err
	}
	if r.Past {
		slices.Reverse(r.Absences)
	}
	if v.me, err = client.Get[client.Me](v.ctx(), v.api, "/v1/me"); err != nil {
		return err
	}
	if v.can("absence.write") {
		if r.People, err = v.api.Deputies(v.ctx()); err != nil {
			return err
		}
	}
	return v.show(frameOf(v.t("nav.absences"), "absences", refused), absencesPage(v, r))
}

func changeAbsence(v *visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	var a client.Absence
	var err error
	action := v.typed("do")
	switch {
	case action == "enter":
		a, err = enterAbsence(v)
	case (action == "confirm" || action == "end") && v.typed("absence") != "":
		a, err = v.api.Amend(v.ctx(), v.typed("absence"), action)
	default:
		return errBadForm
	}
	if err == nil {
		return v.redirect(absencesPath, notice{Key: "absences.done_" + action, Name: nameOf(a.Person)})
	}
	f, meant := v.explain(err)
	if !meant {
		return err
	}
	if f.Status == http.StatusConflict {
		f.Title = v.t("error.refused")
	}
	return showAbsences(v, &f)
}

func enterAbsence(v *visit) (_ client.Absence, err error) {
	leave := client.Leave{Person: v.typed("person"), Deputy: v.typed("deputy")}
	if from := v.typed("from"); from != "" {
		if leave.From, err = fromField(from); err != nil {
			return client.Absence{}, err
		}
	}
	if leave.Until, err = fromField(v.typed("until")); err != nil {
		return client.Absence{}, err
	}
	return v.api.Enter(v.ctx(), leave)
}

// actor names who did something, and the absent person in whose right, if any.
func (v *visit) actor(name string, absent *client.Person) string {
	if absent == nil {
		return name
	}
	return v.t("absences.for", "Name", name, "Absent", nameOf(*absent))
}

func (v *visit) approver(a client.Approval) string {
	return v.actor(nameOf(client.Person{ID: a.By, Name: a.Name}), a.For)
}

// calledOff reports whether an absence was ended before it began.
func calledOff(a client.Absence) bool { return a.Until.Before(a.From) }
