package setup

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/doctor"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/port/connector"
)

// A site is a configuration under examination.
type site struct {
	app.Config
	path string
	now  func() time.Time
}

// Examine checks a configuration, and what it names, with the rights of this
// process. It sends no mail and no message, and may run beside the server.
// It asks each model one short question.
func Examine(ctx context.Context, path string, now func() time.Time) doctor.Report {
	config, err := app.LoadConfig(path)
	if err != nil {
		return doctor.Run(ctx, doctor.Check{Name: "configuration", Look: func(context.Context) doctor.Finding {
			return doctor.Found(doctor.Failure, "%s", err).Fix("Nothing else is checked until the file loads.")
		}})
	}
	s := &site{config, path, now}
	checks := []doctor.Check{{Name: "configuration", Look: s.configuration}, {Name: "data", Look: s.data}, {Name: "listen", Look: s.listen}}
	if strings.HasPrefix(s.URL, "https:") {
		checks = append(checks, doctor.Check{Name: "url", Look: s.proxy})
	}
	checks = append(checks, s.issuerChecks(ctx)...)
	checks = append(checks, s.folderChecks()...)
	if s.Mail != nil {
		checks = append(checks, doctor.Check{Name: "mail", Look: s.mail})
	}
	if len(s.Notices) > 0 {
		checks = append(checks, doctor.Check{Name: "notices", Look: s.notices})
	}
	if s.Connector != nil {
		checks = append(checks, doctor.Check{Name: "connector", Look: s.connector})
	}
	return doctor.Run(ctx, append(checks, s.modelChecks()...)...)
}

func (s *site) configuration(context.Context) doctor.Finding {
	for _, id := range s.Self {
		if ident.CheckMPID(id) != nil {
			return doctor.Found(doctor.Warning, "The check digit of your MP-ID %s is wrong.", id).
				Fix("Unless it is a test system's, compare self with the UNB of a file that you have sent.")
		}
	}
	if s.WatchFrom.At(0, 0).After(s.now()) {
		return doctor.Found(doctor.Warning, "watch_from is %s, so no file opens a case until then.", s.WatchFrom).
			Fix(fmt.Sprintf("To begin now, set it to %s or earlier.", calendar.DateOf(s.now())))
	}
	return doctor.Found(doctor.OK, "%s loads, for %s.", s.path, strings.Join(s.Self, ", "))
}

func (s *site) connector(ctx context.Context) doctor.Finding {
	client, err := s.Connector.Client()
	if err == nil {
		err = client.Probe(ctx)
	}
	if fault, ok := errors.AsType[*connector.Fault](err); ok {
		return doctor.Found(doctor.Failure, "%s cannot be used: %s.", s.Connector.URL, fault.Cause).Fix(doctor.Sentence(fault.Remedy))
	}
	if err != nil {
		return doctor.Found(doctor.Unknown, "%s.", err).Fix("Run doctor again.")
	}
	return doctor.Found(doctor.OK, "%s accepts the preview token.", s.Connector.URL)
}
