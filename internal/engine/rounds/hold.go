package rounds

import (
	"time"

	"github.com/klaerfall/klaerfall/internal/record/feed"
)

// await keeps coming back to a subject whose checks wait for a source, and so
// makes them up. The source has a case of its own, one for all agents and subjects (G2).
func (v *visit) await(h *feed.Hold) {
	switch h.State {
	case feed.CatchingUp:
		v.wakeAt(h.Since.Add(feed.CatchUp))
	case feed.Silent:
		// At this pace one look falls within the catching up, and learns when that ends.
		v.wakeAt(v.tx.Now.Add(feed.CatchUp))
	default:
		v.wakeAt(v.tx.Now.Add(min(max(v.tx.Now.Sub(h.Since)/4, 15*time.Second), time.Minute)))
	}
}

// awaitFile comes back to a subject after a quarter of the time that it has waited for a large
// file, within our bounds. At a steady pace, the file's own subjects would crowd out a slow reading.
func (v *visit) awaitFile() {
	s := v.standing
	switch {
	case v.reading && s.Reading.IsZero():
		s.Reading = v.tx.Now
		s.Save()
	case !v.unknown && !s.Reading.IsZero():
		s.Reading = time.Time{}
		s.Save()
	}
	if v.reading {
		v.wakeAt(v.tx.Now.Add(min(max(v.tx.Now.Sub(s.Reading)/4, firstRetry), 15*time.Minute)))
	}
}
