package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/local"
	"github.com/klaerfall/klaerfall/internal/host/models"
)

func logger(cmd *cobra.Command) *slog.Logger {
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
}

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "serve --config FILE", Short: "Run Klärfall in one process", Args: args(0, 0)}
	path := cmd.Flags().String("config", "", "the configuration `FILE`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *path == "" {
			return errors.New("name the configuration with --config FILE; to try Klärfall without one, run `klaerfall demo`")
		}
		config, err := app.LoadConfig(*path)
		if err != nil {
			return err
		}
		local.Tune()
		return serve(cmd.Context(), config, logger(cmd))
	}
	return cmd
}

func serve(ctx context.Context, config app.Config, log *slog.Logger) (err error) {
	backends, closer, err := local.Open(config, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closer.Close()) }()
	ln, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with the key listen", err)
	}
	defer ln.Close()
	monitor, err := local.OpenMonitor(ctx, config.MetricsListen, log)
	if err != nil {
		return err
	}
	defer monitor.Close()
	backends.Probe, backends.Connect = monitor.Probe, models.Connect
	core, err := local.Start(ctx, config, backends)
	if err != nil {
		return err
	}
	defer core.Stop()
	log.InfoContext(ctx, "serving", "url", "http://"+ln.Addr().String(), "self", config.Self, "connector", config.Connector != nil, "mail", config.Mail != nil)
	monitor.Watch(ctx, core)

	watchers, err := core.Watchers(ctx, config.Sources)
	if err != nil {
		return err
	}
	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for _, w := range watchers {
		watching.Go(func() { w.Run(ctx) })
	}
	return local.Serve(ctx, ln, core.Handler)
}
