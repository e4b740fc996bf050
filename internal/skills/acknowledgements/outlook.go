package acknowledgements

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// gauge counts our transactions whose answer has come or is due, and those of them that stand
// accepted, at once or through a resend. The resend itself is not counted again.
func (c checks) gauge(ctx context.Context, env *skill.Env, id string) (skill.Share, error) {
	x, err := c.Exchange(ctx, env, mako.ParseRef(id))
	if err != nil || x.File == nil || !c.Ours(x.Sender) || x.Replaces != "" || !c.Watched(x.File.At) {
		return skill.Share{}, err
	}
	o, err := x.Outcome(ctx)
	share := skill.Share{Part: o.Accepted, Whole: x.File.Transactions}
	switch o.Result {
	case edifact.Accepted, mako.Overdue:
		return share, err
	case edifact.Rejected, mako.PartlyRejected:
		r, err := x.Rejections(ctx)
		if err == nil && r.Count == 0 {
			share.Part += o.Rejected
		}
		return share, err
	}
	return skill.Share{}, err
}

func formatChanges(from, until calendar.Date) (dates []skill.Date) {
	for year := from.Year; year <= until.Year; year++ {
		for _, month := range []time.Month{time.April, time.October} {
			dates = append(dates, skill.Date{
				Name: "format_change", At: calendar.Date{Year: year, Month: month, Day: 1}.At(24, 0).UTC(),
				Title: "The formats usually change, and late answers are tolerated until midnight", Page: "format-change",
			})
		}
	}
	return dates
}
