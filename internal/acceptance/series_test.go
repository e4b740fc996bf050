package acceptance

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// The series of these scenarios is that of October 2026, which has 2980 quarter-hours.
const (
	zaehlpunkt = "DE0000000000000000000000000000011"
	gebiet     = "11YBEISPIEL-BG-O"
)

func (w *world) importSeries(list string) {
	w.Helper()
	_, err := w.API("operator-1").ImportSettlementList(w.ctx, []byte(list))
	w.check(err)
}

func (w *world) expectSeries() {
	w.Helper()
	w.importSeries("\uFEFFZählpunkt;Bilanzierungsgebiet;Netzbetreiber;Gültig ab;Bis\r\n" + zaehlpunkt + ";" + gebiet + ";" + w.partner + ";01.10.2026;Okt 26\r\n")
}

// mabis is a file of the partner's about the series, and our answer.
func (w *world) mabis(messageType, pid, reference string, s *wire.Series) [][]byte {
	f := wire.File{
		Sender: w.partner, Receiver: self, Reference: reference, At: w.Now(), Type: messageType, PID: pid,
		Transactions: []wire.Transaction{{Object: zaehlpunkt, Month: "202610", Series: s}},
	}
	return [][]byte{f.Bytes(), w.accepting(f)}
}

func (w *world) series(reference string, version time.Time, s wire.Series) [][]byte {
	s.Version = version
	return w.mabis("MSCONS", "13003", reference, &s)
}

func TestASeriesIsWatchedFromItsActivationToItsDatenstatus(t *testing.T) {
	run(t, func(w *world) {
		w.introduce()
		w.expectSeries()
		w.approve(w.want("activation_missing", "to_approve"))
		w.Settle()
		w.ingest(w.mabis("UTILMD", "55062", "U1", nil)...)
		w.want("activation_missing", "resolved_by_counterpart")

		w.until(8, 23, 59) // a day after Werktag 12
		w.want("series_missing")
		w.Advance(time.Minute)
		w.approve(w.want("series_missing", "to_approve"))
		w.Settle()
		w.ingest(w.series("M1", w.Now(), wire.Series{Amount: "2,5", Gaps: []int{2312, 2313, 2314, 2315}})...)
		w.want("series_missing", "resolved_by_counterpart")
		c := w.want("series_faulty", "to_approve")
		w.contains("the explanation", c.Explanation, "2026-10-25 has 96 of its 100 values.")
		w.approve(c)

		w.Advance(time.Hour)
		version := w.Now()
		w.ingest(w.series("M2", version, wire.Series{Amount: "2,5"})...)
		w.want("series_faulty", "resolved_by_counterpart")
		w.importSeries("Zählpunkt;Monat;kWh\n" + zaehlpunkt + ";10.2026;7.000,0")
		w.contains("the explanation", w.want("amount_deviates", "to_approve").Explanation, "The difference is 450 kWh.")
		w.Advance(time.Minute)
		w.importSeries("Zählpunkt;Monat;MWh\n" + zaehlpunkt + ";10.2026;7,45")
		w.want("amount_deviates", "no_action_needed")

		w.until(20, 8, 0)
		w.want("price_gaps", "for_person")
		w.ingest(w.mabis("PRICAT", "27001", "P1", &wire.Series{Amount: "-3.5"})...)
		w.want("price_gaps", "no_action_needed")
		w.equal("the risk a week before clearing ends", w.want("version_pending", "for_person").Risk, "high")
		w.ingest(w.mabis("IFTSTA", "21004", "I1", &wire.Series{Version: version, Status: "A01"})...)
		w.want("version_pending", fixed)

		month, err := w.API("auditor").MonthlySheet(w.ctx, "2026-10")
		w.check(err)
		var csv strings.Builder
		w.check(month.WriteCSV(&csv, true))
		w.contains("the sheet", csv.String(), "2026-10;"+gebiet+";;"+zaehlpunkt+";BK-SZR;A;"+w.partner+";counts;2;2026-11-19T00:00:00Z;A01;2980;2980;0;0;7450;;7450;0\n")
		w.equal("mails", len(w.mail()), 3)
	}, acting)
}

func TestAListWithAFaultyRowChangesNothing(t *testing.T) {
	run(t, func(w *world) {
		_, err := w.API("operator-1").ImportSettlementList(w.ctx, []byte("Zählpunkt;BG;MP-ID;Von\n"+zaehlpunkt+";"+gebiet+";"+w.partner+";2026-10\nDE1;"+gebiet+";"+w.partner+";2026-10"))
		w.contains("the refusal", w.refused(err, http.StatusUnprocessableEntity).Detail, `row 3: "DE1" is no MaBiS-Zählpunkt`)
		month, err := w.API("auditor").MonthlySheet(w.ctx, "2026-10")
		w.check(err)
		w.equal("series", len(month.Series), 0)
	})
}
