package cloud

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/cloud/function"
	"github.com/klaerfall/klaerfall/internal/skills"
)

type front struct {
	*core
	routes http.Handler
}

// API is the function behind the HTTP API. As the only one that may write
// definitions, it is also the custom resource that prepares a deployment.
// And it tries the connector for the doctor.
func API(env function.Env) lambda.Handler {
	f := &front{core: newCore(env)}
	return observed(f.core, f.handle)
}

type apiInput struct {
	events.APIGatewayV2HTTPRequest
	cfn.Event
	function.Probe
}

func (f *front) handle(ctx context.Context, in apiInput) (any, error) {
	switch {
	case in.Connector:
		return f.probeConnector(ctx), nil
	case in.RequestType != "":
		_, err := cfn.LambdaWrap(f.deployed)(ctx, in.Event)
		return function.Done{}, err
	}
	return function.Serve(ctx, f, in.APIGatewayV2HTTPRequest), nil
}

func (f *front) deployed(ctx context.Context, e cfn.Event) (id string, _ map[string]any, err error) {
	if e.RequestType != cfn.RequestDelete {
		if role := e.ResourceProperties["MarketRole"]; role != skills.Role() {
			return "prepared", nil, fmt.Errorf("the parameter MarketRole is %v, and the functions are built for %s; build with KLAERFALL_ROLE=%[1]v in the environment", role, skills.Role())
		}
		was, updated := e.OldResourceProperties["Table"]
		err = f.prepare(ctx, updated && was != e.ResourceProperties["Table"])
	}
	return "prepared", nil, err
}

// prepare refuses to move a stack to an empty table, which would have forgotten all that was sent.
func (f *front) prepare(ctx context.Context, moved bool) error {
	a, err := f.assemble(ctx)
	if err != nil {
		return err
	}
	if _, err := a.API(ctx); err != nil {
		return err
	}
	if _, err := a.Join(ctx); moved && errors.Is(err, app.ErrUnprepared) {
		return errors.New("this update would move the stack to an empty table; keep the parameter ExistingTableStreamArn as it was")
	}
	return a.Prepare(ctx)
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := f.open(r.Context()); err != nil {
		f.Log.ErrorContext(r.Context(), "the API cannot start", "error", err)
		function.Problem(w, http.StatusServiceUnavailable, "Klärfall cannot start, and nothing was changed; try again shortly. The stack's log has the cause")
		return
	}
	f.routes.ServeHTTP(w, r)
}

func (f *front) open(ctx context.Context) (err error) {
	if f.fresh() && f.routes != nil {
		return nil
	}
	if f.routes, err = nil, f.join(ctx); err == nil {
		f.routes, err = f.app.API(context.WithoutCancel(ctx))
	}
	return err
}
