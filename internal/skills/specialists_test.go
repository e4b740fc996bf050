package skills_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

func TestSpecialistsKeepToTheirArmsAndTheirOwnNames(t *testing.T) {
	owners, records := map[string]string{}, map[string]*specialist.Kind{}
	claim := func(name, owner string) {
		if other, taken := owners[name]; taken {
			t.Errorf("%s and %s both have %s", other, owner, name)
		}
		owners[name] = owner
	}
	for _, s := range newSite(t).skills {
		claim(s.Name, "a skill")
		for _, check := range s.Checks {
			owners["record "+check.Subject] = s.Name
		}
	}
	code := regexp.MustCompile(`^[A-Z][A-Z0-9_]{1,39}$`)
	for _, s := range skills.Specialists() {
		claim(s.Slug, "a specialist")
		if s.Desk.Arm() != s.Arm {
			t.Errorf("%s, of the arm %s, hands its cases to %s", s.Slug, s.Arm, s.Desk)
		}
		if records[s.Record.Name] != s.Record {
			claim("record "+s.Record.Name, s.Slug)
			records[s.Record.Name] = s.Record
		}
		for _, c := range s.Codes {
			if claim(s.Slug+" "+c.Name, s.Slug); !code.MatchString(c.Name) || c.Title.German == "" {
				t.Errorf("%s has the code %+v", s.Slug, c)
			}
		}
		if !strings.HasSuffix(s.Record.Key, "_id") {
			t.Errorf("the key of %s must end in _id", s.Record.Name)
		}
	}
}

func TestAWrongThresholdIsNamed(t *testing.T) {
	for want, thresholds := range map[string]skills.Thresholds{
		"specialists.sperd: this build, for the role all, has no such specialist": {"sperd": nil},
		"specialists.sperrd.days: there is no such threshold":                     {"sperrd": {"days": decimal.New(1, 0)}},
		"specialists.sperrd.execute_werktage: write a whole number":               {"sperrd": {"execute_werktage": decimal.New(15, -1)}},
		"specialists.sperrd.execute_werktage: write a number from 0":              {"sperrd": {"execute_werktage": decimal.New(1, 999)}},
	} {
		if _, err := thresholds.Active(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
