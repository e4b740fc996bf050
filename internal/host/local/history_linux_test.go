package local

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// A cost is in seconds.
type cost struct{ wall, cpu float64 }

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// evict takes an archive out of the page cache, as years-old files are. Otherwise
// only the small one, which was written moments ago, might be read from memory.
func evict(b *testing.B, dir string) {
	unix.Sync()
	must(b, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path) //nolint:gosec // The folder is the benchmark's own.
		if err != nil {
			return err
		}
		return errors.Join(unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED), file.Close())
	}))
}

func BenchmarkHistory(b *testing.B) {
	Tune()
	measure := func(size int) map[string]cost {
		costs := map[string]cost{}
		importArchive(b, size, func(step, dir string, run func()) {
			if step == "import" {
				evict(b, dir)
			}
			began, used := time.Now(), cpuTime(b)
			run()
			costs[step] = cost{time.Since(began).Seconds(), (cpuTime(b) - used).Seconds()}
			b.Logf("%d files, %s: %.1f s, and %.1f s of CPU", size, step, costs[step].wall, costs[step].cpu)
		})
		return costs
	}
	small, large := measure(30_000)["import"], measure(300_000)["import"]
	wall, cpu := large.wall/small.wall, large.cpu/small.cpu
	for unit, value := range map[string]float64{"time-ratio": wall, "cpu-ratio": cpu, "ns/op": 0} {
		b.ReportMetric(value, unit)
	}
	if max(wall, cpu) > 12 {
		b.Errorf("ten times the files take %.1f times as long, and %.1f times the CPU", wall, cpu)
	}
}
