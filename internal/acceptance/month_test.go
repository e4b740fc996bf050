package acceptance

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

var everySeries = flag.Bool("every-series", false, "give each partner of the simulated month a sum series, and not every thirtieth")

const monthPartners = 900

// march has a clock change, and ends in a format change. Its series come in April.
var march = calendar.Month{Year: 2027, Month: time.March}

// A month plays all other parties, knows which faults it has seeded, and approves whatever is proposed.
type month struct {
	*world
	random *rand.Rand
	// plans holds what happens each morning, and afternoon what happens today at 14:00.
	plans     map[calendar.Date][]func()
	afternoon []func()
	// seeded holds a line for each case that there must be.
	seeded []string
	// onMail holds what a party does when it gets a mail with that text in its subject.
	onMail   map[[2]string]func()
	mailRead int
	// streams counts what we have sent and could get acknowledged, by partner.
	streams map[string]int
}

func (m *month) on(day calendar.Date, do func()) { m.plans[day] = append(m.plans[day], do) }

func (m *month) seed(kind, about string) { m.seeded = append(m.seeded, kind+" "+about) }

// with returns the world of one partner.
func (m *month) with(partner string) *world {
	m.partner = partner
	return m.world
}

func (m *month) whenMailed(partner, word string, do func()) {
	m.onMail[[2]string{sandbox.Address(partner), word}] = do
}

// exchanges gives a partner its PARTINs, and on another day two files of ours and one of its own. One of them may go wrong.
func (m *month) exchanges(partner string, fault int) {
	first := march.First().AddDays(m.random.IntN(14))
	m.on(first, func() {
		w := m.with(partner)
		w.introduce()
		if fault == 0 {
			m.seed("partin_unanswered", partner)
			return
		}
		partin := w.ours("PARTIN")
		m.streams[partner]++
		switch fault {
		case 1:
			m.seed("rejected", partner)
			w.ingest(partin.Bytes(), w.answer(partin).CONTRL(partin.Reference, "12"))
		default:
			w.ingest(w.accepting(partin), partin.Bytes()) // the answer may overtake its file
		}
	})
	m.on(first.AddDays(1+m.random.IntN(16)), func() {
		w := m.with(partner)
		utilmd, orders, theirs := w.ours("UTILMD", "DE01", "DE02"), w.ours("ORDERS", "DE01"), w.theirs("UTILMD", "DE03")
		verdicts := utilmd.Verdicts()
		m.streams[partner] += 3
		switch fault {
		case 2:
			m.seed("rejected", partner)
			verdicts[1].Code = "Z10"
		case 3:
			m.seed("rejected", partner)
			verdicts[0].Code = "Z29" // which no approval repairs
			m.streams[partner]--
		}
		w.ingest(utilmd.Bytes(), w.answer(utilmd).APERAK(verdicts...), orders.Bytes(), theirs.Bytes())
		if fault == 4 {
			m.seed("unanswered", partner)
			m.whenMailed(partner, orders.Reference, func() { w.ingest(w.accepting(orders)) })
		} else {
			w.ingest(w.accepting(orders))
		}
		if fault == 5 {
			m.seed("ack_due", partner)
		} else {
			w.ingest(w.accepting(theirs))
		}
	})
}

// stranger seeds two faults at once: a partner that does not know us, and the file that is lost to that.
func (m *month) stranger(partner string, day calendar.Date) {
	m.on(day, func() {
		w := m.with(partner)
		w.introduce()
		partin := w.ours("PARTIN")
		w.ingest(partin.Bytes(), w.answer(partin).CONTRL(partin.Reference, "23"))
		m.seed("not_registered", partner)
		m.seed("rejected", partner)
		m.streams[partner] += 2
		m.whenMailed(partner, "MP-ID", func() {
			orders := m.with(partner).ours("ORDERS", "DE01")
			w.ingest(orders.Bytes(), w.accepting(orders))
		})
	})
}

// lateAtTheChange is sound: an answer that takes most of 1 April.
func (m *month) lateAtTheChange(partner string) {
	m.on(march.Last().AddDays(1), func() {
		w := m.with(partner)
		orders := w.ours("ORDERS", "DE09")
		m.streams[partner]++
		w.ingest(orders.Bytes())
		m.afternoon = append(m.afternoon, func() { w.ingest(w.accepting(orders)) })
	})
}

// newcomer needs three steps, each of which is a case.
func (m *month) newcomer(partner string, day calendar.Date) {
	m.on(day, func() {
		w := m.with(partner)
		w.script(sandbox.Script{Reply: "confirmed", Introduces: true})
		_, err := w.API("admin").ChangeLedger(w.ctx, partner, client.LedgerChange{Ledger: "contact_address", Value: sandbox.Address(partner)})
		w.check(err)
		w.emit(event.TypeSupplyStart, event.SupplyData{Partner: partner, From: march.Add(3).First()})
		for _, kind := range []string{"not_contacted", "partin_missing", "zoe_missing"} {
			m.seed(kind, partner)
		}
		m.streams[partner] += 2
	})
}

// schedules has the next day submitted in all four Regelzonen: in the morning or, after a fault, at 14:00.
func (m *month) schedules(day calendar.Date) {
	submit := func() {
		for _, zone := range []string{"50Hertz", "Amprion", "TenneT", "TransnetBW"} {
			m.submit(zone, true)
		}
	}
	m.on(day, func() {
		switch day.Day {
		case 9:
			m.emit(event.TypeForecastSkipped, m.tomorrow())
			m.emit(event.TypeBackupFailed, m.tomorrow())
			m.emit(event.TypeGateWarning, m.tomorrow())
		case 16:
			m.submit("Amprion", false)
		case 28: // nothing at all, on the day of the clock change
		default:
			submit()
			return
		}
		m.seed("day_at_risk", day.AddDays(1).String())
		m.afternoon = append(m.afternoon, submit)
	})
}

// settlement has a partner's series for March come in April, and returns its rows in the two lists.
func (m *month) settlement(partner string, n int) (expected, sum string) {
	point := fmt.Sprintf("DE%031d", n)
	send := func(messageType, pid string, s wire.Series) {
		s.Version = m.Now()
		f := wire.File{
			Sender: partner, Receiver: self, Reference: m.reference("S"), At: m.Now(), Type: messageType, PID: pid,
			Transactions: []wire.Transaction{{Object: point, Month: "202703", Series: &s}},
		}
		m.ingest(f.Bytes(), m.accepting(f))
	}
	sound := func() {
		send("MSCONS", "13003", wire.Series{Amount: []string{"1.5", "1,5"}[n%2]})
		send("IFTSTA", "21004", wire.Series{Status: "A01"})
	}
	arrives := march.Last().AddDays(6 + m.random.IntN(7))
	fault := func(kind string, s wire.Series) {
		m.seed(kind, partner)
		m.whenMailed(partner, gebiet, sound)
		if s.Amount != "" {
			m.on(arrives, func() { send("MSCONS", "13003", s) })
		}
	}
	switch n % 15 {
	case 0:
		fault("series_faulty", wire.Series{Amount: "1.5", Gaps: []int{27*96 + 8}}) // where the clock jumps
	case 1:
		fault("series_faulty", wire.Series{Amount: "1.5", Twice: []int{100}})
	case 2:
		fault("amount_deviates", wire.Series{Amount: "2"})
	case 3:
		fault("series_missing", wire.Series{})
	case 4:
		fault("activation_missing", wire.Series{})
	default:
		m.on(arrives, sound)
	}
	if n%15 != 4 {
		m.on(march.Last(), func() { send("UTILMD", "55062", wire.Series{}) })
	}
	if n == 0 {
		m.on(arrives, func() { send("PRICAT", "27001", wire.Series{Amount: "80"}) })
	}
	return fmt.Sprintf("%s;%s;%s;2027-03;2027-03\n", point, gebiet, partner), point + ";2027-03;4458\n"
}

// attend approves every proposal, and has the parties do what they were mailed about, until nothing is left.
func (m *month) attend() {
	for busy := true; busy; {
		m.Settle()
		waiting, err := m.API("auditor").Cases(m.ctx, "to_approve")
		m.check(err)
		for _, c := range waiting {
			m.approve(m.read(c.ID))
		}
		mail := m.allMail()[m.mailRead:]
		for _, l := range mail {
			for key, do := range m.onMail {
				if key[0] == l.To && strings.Contains(l.Subject, key[1]) {
					delete(m.onMail, key)
					do()
				}
			}
		}
		m.mailRead += len(mail)
		busy = len(waiting)+len(mail) > 0
	}
}

func (m *month) live(day calendar.Date) {
	m.Advance(day.At(9, 0).Sub(m.Now()))
	for _, do := range m.plans[day] {
		do()
	}
	for _, hour := range []int{10, 14} {
		m.Settle()
		m.Advance(day.At(hour, 0).Sub(m.Now()))
		m.attend()
	}
	for _, do := range m.afternoon {
		do()
	}
	m.afternoon = nil
	m.Settle()
}

// acknowledged counts the streams to a partner whose last file stands accepted.
func (m *month) acknowledged(partner string) int {
	api := m.API("auditor")
	files, err := api.PartnerExchanges(m.ctx, partner, "")
	m.check(err)
	standing, err := api.Rejections(m.ctx, partner)
	m.check(err)
	n := 0
	for _, x := range files.Items {
		repaired := !slices.ContainsFunc(standing.Items, func(s client.RejectedStream) bool { return slices.Contains(s.References, x.Reference) })
		if x.Direction == "sent" && x.Replaces == "" {
			if n += x.Accepted; repaired {
				n += x.Rejected
			}
		}
	}
	return min(n, m.streams[partner])
}

func TestAMonthWith900Partners(t *testing.T) {
	t.Parallel()
	t.Run("local", aMonth) // so that a run of the deployed scenarios leaves it out
}

func aMonth(t *testing.T) {
	m := &month{
		world:  &world{TB: t, ctx: t.Context(), driver: newRig(t, onPebble, acting)},
		random: rand.New(rand.NewPCG(2027, 3)), plans: map[calendar.Date][]func(){}, onMail: map[[2]string]func(){}, streams: map[string]int{},
	}
	expected, sums, series := "Zählpunkt;Bilanzierungsgebiet;MP-ID;Von;Bis\n", "Zählpunkt;Monat;kWh\n", 0
	for i := range monthPartners {
		switch partner := partnerFor(strconv.Itoa(i)); {
		case i < 12:
			m.stranger(partner, march.First().AddDays(2*i))
		case i < 30:
			m.newcomer(partner, march.First().AddDays(i-12))
		default:
			m.exchanges(partner, m.random.IntN(50))
			if i%45 == 0 {
				m.lateAtTheChange(partner)
			}
			if *everySeries || i%30 == 0 {
				e, s := m.settlement(partner, series)
				expected, sums, series = expected+e, sums+s, series+1
			}
		}
	}
	m.on(march.First(), func() { m.importSeries(expected) })
	m.on(march.Last(), func() { m.importSeries(sums) })
	for day := march.First(); day.Before(march.Last().AddDays(21)); day = day.AddDays(1) {
		m.schedules(day)
		m.live(day)
	}
	m.Settle()

	var found []string
	for _, view := range []string{"open", "done"} {
		all, err := m.API("auditor").Cases(m.ctx, view)
		m.check(err)
		for _, c := range all {
			found = append(found, c.Kind+" "+cmp.Or(c.Partner, c.Subject.ID))
			if view == "open" && !slices.Contains(c.Codes, "Z29") {
				t.Errorf("%s is still %s: %s", c.Summary, c.Status, c.Note)
			}
		}
	}
	m.equal("the cases", slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(m.seeded)))

	var repairable, acknowledged int
	for partner, n := range m.streams {
		repairable, acknowledged = repairable+n, acknowledged+m.acknowledged(partner)
	}
	t.Logf("%d partners, %d series, %d cases; %d of %d streams that can be repaired end acknowledged", len(m.streams), series, len(found), acknowledged, repairable)
	if 1000*acknowledged < 998*repairable {
		t.Error("that is less than 99.8 %")
	}
}
