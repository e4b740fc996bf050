package inbox

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const settlementPath = "/inbox/settlement"

func (s *server) settlementRoutes() {
	s.handle("GET "+settlementPath, fresh(showSettlement))
	s.handle("POST "+settlementPath, importSettlementList)
	s.handle("GET "+settlementPath+".csv", func(v *visit) error {
		m, err := v.api.MonthlySheet(v.ctx(), v.month())
		if err == nil {
			v.download(m.Month, m.WriteCSV)
		}
		return err
	})
}

// month is the one that is asked for, or else the last that has ended.
func (v *visit) month() string {
	return cmp.Or(v.r.URL.Query().Get("month"), calendar.MonthOf(calendar.DateOf(v.now)).Add(-1).String())
}

func monthLink(path, month string, offset int) string {
	m, _ := calendar.ParseMonth(month) // the API has written it
	return link(path, url.Values{"month": {m.Add(offset).String()}})
}

var seriesStates = []string{"missing", "faulty", "pending", "daily", "counts"}

var seriesTones = map[string]string{"missing": "warn", "faulty": "bad", "pending": "accent", "counts": "good"}

func showSettlement(v *visit, refused *failure) error {
	m, err := v.api.MonthlySheet(v.ctx(), v.month())
	if err != nil {
		return err
	}
	slices.SortStableFunc(m.Series, func(a, b client.SeriesLine) int {
		return slices.Index(seriesStates, a.State) - slices.Index(seriesStates, b.State)
	})
	return v.show(frameOf(v.t("nav.settlement"), "settlement", refused), settlementPage(v, &m, refused))
}

func importSettlementList(v *visit) error {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxImportForm)
	file, _, err := v.r.FormFile("list")
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return mistake{http.StatusRequestEntityTooLarge, "error.too_large"}
	} else if err != nil {
		return errBadForm
	}
	defer file.Close()
	list, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	done, err := v.api.ImportSettlementList(v.ctx(), list)
	if err != nil {
		return v.again(err, showSettlement)
	}
	return v.redirect(link(settlementPath, v.pick("month")), notice{Key: "settlement.imported", Name: v.number(done.Series + done.Sums)})
}
