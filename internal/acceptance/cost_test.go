package acceptance

import (
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/cloud/cloudtest"
	"github.com/klaerfall/klaerfall/internal/record/event"
)

// A meter holds amounts by their unit.
type meter map[string]float64

// prices are in USD for eu-central-1, without any free tier. They are recalled list prices, not a quotation.
var prices = meter{
	"write-units": 0.76e-6, "read-units": 0.15e-6, "transitions": 25e-6,
	"invocations": 0.2e-6, "GB-s": 13.34e-6, "http-requests": 1.2e-6, "bus-events": 1e-6, "timers": 1e-6,
	"log-bytes": 0.63e-9,
}

// Reading secrets is left out: an instance does so every 15 minutes, however much it works.

// monthly are the prices of what a stack has, used or not.
var monthly = meter{"AWS::SecretsManager::Secret": 0.40, "AWS::CloudWatch::Alarm": 0.10, "AWS::CloudWatch::Dashboard": 3}

const metricMonth = 0.30

// No stand-in shows how long a function runs, so these two are our assumption.
const perInvocation, perCall = 50 * time.Millisecond, 10 * time.Millisecond

func read(stack *cloudtest.Stack, u cloudtest.Usage) meter {
	m := meter{
		"write-units": float64(u.WriteUnits), "read-units": u.ReadUnits, "transitions": float64(u.Transitions),
		"http-requests": float64(u.Requests["apigateway"]), "bus-events": float64(u.Events), "timers": float64(u.Requests["schedule"]),
		"log-bytes": float64(u.LogBytes),
	}
	for name, n := range u.Invocations {
		busy := time.Duration(n)*perInvocation + time.Duration(u.Calls[name])*perCall
		m["GB-s"] += busy.Seconds() * float64(stack.Functions[name].MemoryMB) / 1024
		m["invocations"] += float64(n)
		m["sdk-calls"] += float64(u.Calls[name])
	}
	return m
}

func (m meter) add(other meter, factor float64) meter {
	for unit, amount := range other {
		m[unit] += factor * amount
	}
	return m
}

func (m meter) usd() (total float64) {
	for unit, amount := range m {
		total += prices[unit] * amount
	}
	return total
}

const doings = 4

// lifetime meters some doings, and the days until their last timer has fired and the daily round has left them.
func lifetime(tb testing.TB, do func(*world, *functions)) meter {
	r := newRig(tb, onLambda)
	w, f := newWorld(tb, r), r.runtime.(*functions)
	f.Workers = 1 // a lost race would make the count vary
	mainJob(w, f) // so that every function is warm
	f.ResetUsage()
	for range doings {
		w.partner = partnerFor(w.partner)
		do(w, f)
	}
	for range 9 {
		w.Advance(24 * time.Hour)
	}
	return read(f.Stack(), f.Usage())
}

// extra returns how much more one doing costs than another.
func extra(tb testing.TB, do, instead func(*world, *functions)) meter {
	return meter{}.add(lifetime(tb, do), 1.0/doings).add(lifetime(tb, instead), -1.0/doings)
}

func nothing(*world, *functions) {}

func (w *world) publish(aws cloud, file []byte) {
	aws.Publish(w.source(), event.TypeInterchange, plain(w.reference("E"), file))
	w.Settle()
}

func soundExchange(w *world, f *functions) {
	partin := w.ours("PARTIN")
	w.publish(f, partin.Bytes())
	w.publish(f, w.accepting(partin))
}

// mainJob is our file, its rejection, two people who read and approve, the resend and its acceptance.
func mainJob(w *world, f *functions) {
	partin := w.ours("PARTIN")
	w.publish(f, partin.Bytes())
	w.publish(f, w.answer(partin).CONTRL(partin.Reference, "12"))
	waiting, err := w.API("operator-1").Cases(w.ctx, "to_approve")
	w.check(err)
	for _, account := range []string{"operator-1", "operator-2"} {
		w.check(w.decide(account, last(w.read(waiting[0].ID)), true))
		w.Settle()
	}
	w.wantNotices(f, waiting[0].ID, mainJobNotices...)
}

// A case costs what the main job adds to the sound exchange that it would otherwise have been.
func TestFourEyesCaseKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	t.Run("lambda", func(t *testing.T) {
		m := extra(t, mainJob, soundExchange)
		if m["transitions"] > 6 || 1000*m.usd() >= 0.35 {
			t.Errorf("1,000 cases cost USD %.3f, want under 0.35 with at most 6 transitions each; one takes %v", 1000*m.usd(), m)
		}
	})
}

func report(b *testing.B, m meter) {
	for unit, amount := range m {
		b.ReportMetric(amount, unit)
	}
	b.ReportMetric(0, "ns/op")
}

func BenchmarkCost(b *testing.B) {
	for name, do := range map[string][2]func(*world, *functions){"case": {mainJob, soundExchange}, "sound exchange": {soundExchange, nothing}} {
		b.Run(name, func(b *testing.B) {
			m := extra(b, do[0], do[1])
			m["USD/1000"] = 1000 * m.usd()
			report(b, m)
		})
	}
	b.Run("heartbeat month", func(b *testing.B) {
		hour := func(begin func(*world)) meter {
			r := newRig(b, onLambda)
			w, f := newWorld(b, r), r.runtime.(*functions)
			begin(w)
			f.ResetUsage()
			w.minutes(60)
			return read(f.Stack(), f.Usage())
		}
		m := meter{}.add(hour(func(w *world) { w.beating() }), 30*24).add(hour((*world).Settle), -30*24)
		m["USD-for-use"] = m.usd()
		report(b, m)
	})
	b.Run("idle month", func(b *testing.B) {
		r := newRig(b, onLambda)
		w, f := newWorld(b, r), r.runtime.(*functions)
		w.Settle()
		f.ResetUsage()
		w.sweeps(24 * 12)
		m := meter{}.add(read(f.Stack(), f.Usage()), 30)
		m["USD-for-use"], m["USD-fixed"] = m.usd(), metricMonth // the sweep's is the one metric of an idle stack
		for resource, price := range monthly {
			m["USD-fixed"] += price * float64(f.Stack().Count(resource))
		}
		report(b, m)
	})
}
