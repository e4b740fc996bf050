package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/klaerfall/klaerfall/internal/host/doctor"
	"github.com/klaerfall/klaerfall/internal/host/files"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
)

// These numbers are ours. So many of a folder's files are read, of the newest and again
// from all over it, and none that is larger.
const (
	sampleSize = 50
	maxSampled = 4 << 20
)

// A survey is a look at one folder, which a share that hangs may never let end.
type survey struct {
	source, folder string
	ignore         []string
	// done is closed once the rest is filled in.
	done chan struct{}

	// unlisted is why the folder itself cannot be listed.
	unlisted error
	files    []files.File
	// faults are what cannot be opened, and others what is no EDIFACT.
	faults, others []files.File
	sent, received int
	foreign        []edifact.Interchange
}

func (s *site) folderChecks() (checks []doctor.Check) {
	var surveys []*survey
	elsewhere := false
	for _, name := range slices.Sorted(maps.Keys(s.Sources)) {
		source := s.Sources[name]
		elsewhere = elsewhere || len(source.Folders) == 0
		for _, folder := range source.Folders {
			v := &survey{source: name, folder: folder, ignore: source.Ignore, done: make(chan struct{})}
			surveys = append(surveys, v)
			checks = append(checks, doctor.Check{Name: "folder", Look: func(ctx context.Context) doctor.Finding {
				go v.run(ctx, s.Self)
				return v.finding(ctx)
			}})
		}
	}
	return append(checks, doctor.Check{Name: "sources", Look: func(ctx context.Context) doctor.Finding {
		if elsewhere {
			return doctor.Found(doctor.OK, "Some are fed from elsewhere; `klaerfall sources` shows what arrives.")
		}
		return directions(ctx, surveys)
	}})
}

func (v *survey) run(ctx context.Context, self []string) {
	for f := range files.Walk(v.folder, v.ignore) {
		switch {
		case ctx.Err() != nil:
			return
		case f.Name == v.folder:
			v.unlisted = f.Err
		case f.Err != nil:
			v.faults = append(v.faults, f)
		default:
			v.files = append(v.files, f)
		}
	}
	slices.SortStableFunc(v.files, func(a, b files.File) int { return b.Modified.Compare(a.Modified) })
	step := len(v.files)/sampleSize + 1
	for i, f := range v.files {
		if (i < sampleSize || i%step == 0) && ctx.Err() == nil {
			v.read(f, self)
		}
	}
	close(v.done)
}

func (v *survey) read(f files.File, self []string) {
	content, err := f.Open()
	if err != nil {
		f.Err = err
		v.faults = append(v.faults, f)
		return
	}
	defer content.Close()
	if f.Size > maxSampled || files.IsMail(f.Name) {
		return
	}
	switch ic, err := edifact.Read(content, edifact.Visitor{}); {
	case err != nil:
		f.Err = err
		v.others = append(v.others, f)
	case slices.Contains(self, ic.Sender.ID):
		v.sent++
	case slices.Contains(self, ic.Receiver.ID):
		v.received++
	default:
		v.foreign = append(v.foreign, ic)
	}
}

func (v *survey) wait(ctx context.Context) bool {
	select {
	case <-v.done:
		return true
	case <-ctx.Done():
		return false
	}
}

func (v *survey) finding(ctx context.Context) doctor.Finding {
	if !v.wait(ctx) {
		return doctor.Found(doctor.Unknown, "%s was not read in time.", v.folder).Fix("See whether its share hangs. If it is only large, the server will take its time.")
	}
	key, ours := "sources."+v.source, v.sent+v.received
	denied := slices.IndexFunc(v.faults, func(f files.File) bool { return errors.Is(f.Err, fs.ErrPermission) })
	switch unusable := slices.Concat(v.faults, v.others); {
	case errors.Is(v.unlisted, fs.ErrNotExist):
		return doctor.Found(doctor.Failure, "There is no folder %s.", v.folder).Fix("Mount its share, or correct " + key + ".folders.")
	case errors.Is(v.unlisted, fs.ErrPermission):
		return v.denied(v.folder)
	case v.unlisted != nil:
		return doctor.Found(doctor.Failure, "%s cannot be listed: %s.", v.folder, files.Cause(v.unlisted)).Fix("See that its share is mounted, and that " + key + ".folders names only folders.")
	case denied >= 0:
		return v.denied(v.faults[denied].Name)
	case ours == 0 && len(v.foreign) > 0:
		return doctor.Found(doctor.Failure, "No file that was read in %s is from or to you. The newest is from %.35s to %.35s.", v.folder, v.foreign[0].Sender.ID, v.foreign[0].Receiver.ID).
			Fix("Put your own of the two into self, or correct " + key + ".folders.")
	case len(unusable) > 0:
		return doctor.Found(doctor.Warning, "%s has at least %s that cannot be used, such as %s: %s.", v.folder, count(len(unusable), "file"), unusable[0].Name, files.Cause(unusable[0].Err)).
			Fix(fmt.Sprintf(`The server reports each once, and goes on. If they are no messages, name them in %s.ignore, such as ["*.pdf"].`, key))
	case len(v.files) == 0:
		return doctor.Found(doctor.Warning, "%s is empty.", v.folder).Fix("Unless no file has come yet, see that its share is mounted.")
	}
	return doctor.Found(doctor.OK, "%s has %s, the newest of %s.", v.folder, count(len(v.files), "file"), calendar.Spell(v.files[0].Modified))
}

func (v *survey) denied(path string) doctor.Finding {
	return doctor.Found(doctor.Failure, "This account may not read %s.", path).
		Fix("Add the account that runs Klärfall to the group of the files, or on a local disk give it an ACL that new files inherit. It must also be able to enter each folder above.",
			"sudo setfacl -R -m u:ACCOUNT:rX,d:u:ACCOUNT:rX "+shellescape.Quote(v.folder))
}

// directions warns of half a feed, in which every message looks unanswered.
func directions(ctx context.Context, surveys []*survey) doctor.Finding {
	var sent, received int
	for i, v := range surveys {
		for _, other := range surveys[:i] {
			if within(other.folder, v.folder) || within(v.folder, other.folder) {
				return doctor.Found(doctor.Warning, "%s and %s overlap, so files are read twice.", other.folder, v.folder).Fix("Name each once. A folder is read with its subfolders.")
			}
		}
		if !v.wait(ctx) {
			return doctor.Found(doctor.Unknown, "A folder was not read in time.").Fix("Mend that first.")
		}
		sent, received = sent+v.sent, received+v.received
	}
	switch {
	case len(surveys) == 0:
		return doctor.Found(doctor.Warning, "No source is named, so files arrive only by `klaerfall ingest` or the API.").Fix("Name your market system's folders under sources: docs/sources.md.")
	case sent > 0 && received == 0:
		return doctor.Found(doctor.Warning, "Of the files that were read, you have sent all and received none, so each would look unanswered.").Fix("Add the folder with what you receive, CONTRL and APERAK included.")
	case received > 0 && sent == 0:
		return doctor.Found(doctor.Warning, "Of the files that were read, you have received all and sent none, so your own answers would look missing.").Fix("Add the folder with what you send, CONTRL and APERAK included.")
	}
	return doctor.Found(doctor.OK, "Of the files that were read, you have sent %d and received %d.", sent, received)
}
