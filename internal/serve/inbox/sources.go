package inbox

import (
	"cmp"
	"slices"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const sourcesPath = "/inbox/sources"

// maxUnknown is ours. A producer can make up any number of types.
const maxUnknown = 50

func showSources(v *visit) error {
	read := v.api.Intake
	if v.live() {
		read = v.api.Flow // a refresh replaces nothing else
	}
	in, err := read(v.ctx())
	if err != nil {
		return err
	}
	var ids []string
	for _, a := range in.Unmatched.Items {
		ids = append(ids, a.Sender, a.Receiver)
	}
	v.findNames(ids...)
	return v.show(frame{Title: v.t("nav.sources"), Section: "sources"}, sourcesPage(v, in))
}

var sourceTones = map[string]string{"flowing": "good", "reading": "accent", "catching_up": "accent"}

func sourceTone(s client.Source) string { return cmp.Or(sourceTones[s.State], "bad") }

func beingRead(s client.Source) bool { return s.State == "reading" }

// sourceName spells out the one source that the configuration does not name itself.
func (v *visit) sourceName(s client.Source) string {
	if s.Name == "all" {
		return v.t("sources.all")
	}
	return visible(s.Name)
}

// An outage is why a list of cases may be too short.
type outage struct {
	Sources []client.Source
	// Unknown says that the sources could not be read.
	Unknown bool
}

// outage never fails, since the cases are worth showing without it.
func (v *visit) outage() outage {
	out, err := v.api.Outages(v.ctx())
	return outage{out, err != nil}
}

func (o outage) any() bool { return o.Unknown || len(o.Sources) > 0 }

// tone is calm if each source is on its way back.
func (o outage) tone() string {
	if slices.ContainsFunc(o.Sources, func(s client.Source) bool { return sourceTone(s) == "bad" }) {
		return "bad"
	}
	return "warn"
}

func (v *visit) unmatchedCount(u client.Unmatched) string {
	if u.More {
		return v.t("unmatched.more", "Number", v.number(u.Count))
	}
	return v.number(u.Count)
}
