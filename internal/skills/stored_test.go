package skills_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

func TestAMaLoIsStoredOnlyWhereAPartnerQuotesIt(t *testing.T) {
	const melo = "DE0001231234500000000000000000001"
	s, u := newSite(t), utilmd("U1", monday, malo1, malo2, melo)
	rejection := edited(aperak(u, minute(5), "Z10"), "ERC+Z10'",
		"ERC+Z10'FTX+ABO+++"+malo1+"'FTX+Z02+++LOC?+172?+"+malo1+"'FTX+AAO+++MaLo "+malo1+" unbekannt'")
	s.ingest(u.Bytes(), rejection, inbound(typed("MSCONS", utilmd("M1", monday, malo3))).Bytes())
	f := s.want(minute(6), "rejected U1 Z10: act resend V1")
	wantText(t, f.Explanation, `Value: "`+malo1+`"`, `"MaLo `+malo1+` unbekannt"`)

	items, faults := s.dump(), regexp.MustCompile(`"faults":\[.*?}]}`)
	wantText(t, strings.Join(items, "\n"), "U1-1", "M1-1")
	for _, item := range append(items, f.Summary, f.Advice, string(f.Remedy.Arguments)) {
		item = faults.ReplaceAllString(item, "")
		for _, object := range []string{malo1, malo2, malo3, melo} {
			if strings.Contains(item, object) {
				t.Errorf("%s is in %s", object, item)
			}
		}
	}
}

func TestOnlyTheWordsThatACaseShowsAreStored(t *testing.T) {
	s, u := newSite(t), utilmd("U1", monday, malo1)
	s.ingest(edited(aperak(u, minute(5), "Z10"), "ERC+Z10'", "ERC+Z10'ERC+Z17'ERC+Z18'FTX+AAO+++third'ERC+Z29'FTX+AAO+++fourth'"))
	wantText(t, s.want(minute(6), "rejected U1 Z10 Z17 Z18 Z29: person resend V1").Explanation, "third")
	if strings.Contains(strings.Join(s.dump(), "\n"), "fourth") {
		t.Error("the text of the fourth fault is stored")
	}
}

func TestTheHashOfAnObjectIsKeyed(t *testing.T) {
	a, same, b := newSite(t), newSite(t), newSite(t, func(c *mako.Site) { c.ObjectKey = []byte("another key") })
	file := utilmd("U1", monday, malo1).Bytes()
	a.ingest(file)
	same.ingest(file)
	b.ingest(file)
	equal(t, "the facts under the same key", same.dump(), a.dump())
	if slices.Equal(a.dump(), b.dump()) {
		t.Error("two keys give the same facts")
	}
}
