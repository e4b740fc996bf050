package directory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// maxJudged is ours: how many of a partner's rejected files are looked at, the latest first.
const maxJudged = 300

// A Stream is one kind of message that we send to a partner, with the rejections in it that still stand.
type Stream struct {
	// Type and PIDs are empty if only the answers have been seen.
	Type, PIDs   string
	Transactions int
	Codes        []string
	References   []string
	Since        time.Time
}

// Standing returns the streams to a partner in which something is rejected and not made good,
// whatever has become of its case. partial says that older rejections were left out.
func (d Directory) Standing(ctx context.Context, mpid string) (streams []*Stream, partial bool, err error) {
	type file struct {
		mako.Ref
		at       time.Time
		envelope mako.File
		standing *mako.Rejections
	}
	var files []*file
	for _, self := range d.Site.Self {
		link := mako.Link{Sender: self, Receiver: mpid}
		rejected, err := mako.EverRejected(ctx, facts.NewReader(d.DB), link)
		if err != nil {
			return nil, false, err
		}
		for _, r := range rejected {
			files = append(files, &file{Ref: mako.Ref{Link: link, Reference: r.Reference}, at: r.At})
		}
	}
	slices.SortFunc(files, func(a, b *file) int { return cmp.Or(a.at.Compare(b.at), strings.Compare(a.Reference, b.Reference)) })
	partial, files = len(files) > maxJudged, files[max(len(files)-maxJudged, 0):]
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for _, f := range files {
		group.Go(func() error {
			x, err := d.Site.Exchange(ctx, skill.NewEnv(facts.NewReader(d.DB), d.DB.Now(), nil), f.Ref)
			if err != nil || x.Test {
				return err
			}
			if x.File != nil {
				f.envelope = *x.File
			}
			r, err := x.Rejections(ctx)
			if err != nil || r.Count == 0 || x.Replaces != "" {
				return err
			}
			original, err := x.Original(ctx, &r.Open)
			if original == "" { // otherwise it is a resend, which is counted with its original
				f.standing = r
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, false, err
	}
	for _, f := range files {
		if f.standing == nil {
			continue
		}
		s := &Stream{Type: f.envelope.Type, PIDs: strings.Join(f.envelope.PIDs, ", "), Since: f.at}
		if i := slices.IndexFunc(streams, func(o *Stream) bool { return o.Type == s.Type && o.PIDs == s.PIDs }); i >= 0 {
			s = streams[i]
		} else {
			streams = append(streams, s)
		}
		s.add(f.Reference, f.standing)
	}
	return streams, partial, nil
}

func (s *Stream) add(reference string, r *mako.Rejections) {
	s.Transactions, s.References = s.Transactions+r.Transactions, append(s.References, reference)
	for _, c := range r.Codes {
		if c.Code != "" && !slices.Contains(s.Codes, c.Code) {
			s.Codes = append(s.Codes, c.Code)
		}
	}
}
