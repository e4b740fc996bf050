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
		v.backOff(h.Since, time.Minute)
	}
}

// awaitFile keeps coming back to a subject whose checks wait for a large file.
// At a steady pace, the file's own subjects would crowd out a slow reading.
func (v *visit) awaitFile() {
	s := v.standing
	switch {
	case v.reading && s.Reading.IsZero():
		s.Reading = v.tx.Now
		s.Save()
	case !v.unknown() && !s.Reading.IsZero():
		s.Reading = time.Time{}
		s.Save()
	}
	if v.reading {
		v.backOff(s.Reading, 15*time.Minute)
	}
}

// backOff looks again after a quarter of the time waited so far, within our bounds.
func (v *visit) backOff(since time.Time, longest time.Duration) {
	v.wakeAt(v.tx.Now.Add(min(max(v.tx.Now.Sub(since)/4, firstRetry), longest)))
}
