package cloudtest

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/klaerfall/klaerfall/internal/port/mail"
)

// A Call is one use of the SDK by a function.
type Call struct {
	Function  string
	Operation string
	// Input is the SDK's, such as a *dynamodb.PutItemInput.
	Input any
}

// A Fault stands between the SDK, after its own retries, and a service. It may
// perform the call with this or another input, or not, and answer what it likes.
type Fault func(call Call, perform func(input any) (any, error)) (any, error)

// Inject adds a fault.
func (c *Cloud) Inject(f Fault) { c.locked(func() { c.faults = append(c.faults, f) }) }

// Refuse returns the error of a service that answers with status 400.
func Refuse(cause error) error {
	return &awshttp.ResponseError{ResponseError: &smithyhttp.ResponseError{
		Response: &smithyhttp.Response{Response: &http.Response{StatusCode: http.StatusBadRequest}}, Err: cause,
	}}
}

// Code returns a service's error that has only a code.
func Code(code string) error { return Refuse(&smithy.GenericAPIError{Code: code}) }

// sdkConfig ends each call once the SDK has validated it, so that none reaches
// a network. Only one for Bedrock goes on, to its server on loopback.
func (c *Cloud) sdkConfig(function string, role Role) aws.Config {
	answer := func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (out middleware.InitializeOutput, _ middleware.Metadata, err error) {
		call := Call{Function: function, Operation: middleware.GetOperationName(ctx), Input: in.Parameters}
		var faults []Fault
		c.locked(func() { faults = slices.Clone(c.faults) })
		perform := func(input any) (any, error) {
			if err := c.authorize(role, c.requests(input)...); err != nil {
				return nil, err
			}
			c.locked(func() {
				c.usage.Requests[call.Operation]++
				c.usage.Calls[function]++
			})
			if _, asks := input.(*bedrockruntime.ConverseInput); asks {
				out, _, err := next.HandleInitialize(ctx, middleware.InitializeInput{Parameters: input})
				return out.Result, err
			}
			return c.serve(ctx, input)
		}
		for _, fault := range faults {
			inner := perform
			perform = func(input any) (any, error) { return fault(Call{call.Function, call.Operation, input}, inner) }
		}
		out.Result, err = perform(call.Input)
		return out, middleware.Metadata{}, err
	}
	return aws.Config{
		Region: region, BaseEndpoint: new(cmp.Or(c.Bedrock, "http://127.0.0.1:1")), Credentials: credentials.NewStaticCredentialsProvider(function, "test", ""),
		APIOptions: []func(*middleware.Stack) error{func(s *middleware.Stack) error {
			return s.Initialize.Add(middleware.InitializeMiddlewareFunc("cloudtest", answer), middleware.After)
		}},
	}
}

// authorize fails the test, not only the call, since a retry or the sweep could hide a denial.
func (c *Cloud) authorize(role Role, requests ...Request) error {
	for _, q := range requests {
		grant := role.grant(q)
		if grant == "" {
			c.tb.Errorf("%s does not allow %s on %s %v", role.id, q.Action, q.Resource, q.Context)
			return Code("AccessDeniedException")
		}
		used.Store(grant, true)
	}
	return nil
}

// requests returns what IAM is asked about a call.
func (c *Cloud) requests(input any) []Request {
	one := func(action, resource string) []Request { return []Request{{Action: action, Resource: resource}} }
	switch in := input.(type) {
	case *s3.PutObjectInput:
		return one("s3:PutObject", arn("Bucket", *in.Bucket+"/"+*in.Key))
	case *s3.GetObjectInput:
		if in.VersionId != nil {
			return one("s3:GetObjectVersion", arn("Bucket", *in.Bucket+"/"+*in.Key))
		}
		return one("s3:GetObject", arn("Bucket", *in.Bucket+"/"+*in.Key))
	case *s3.DeleteObjectInput:
		return one("s3:DeleteObject", arn("Bucket", *in.Bucket+"/"+*in.Key))
	case *s3.ListObjectsV2Input:
		return one("s3:ListBucket", arn("Bucket", *in.Bucket))
	case *kms.SignInput:
		return one("kms:Sign", *in.KeyId)
	case *kms.GetPublicKeyInput:
		return one("kms:GetPublicKey", *in.KeyId)
	case *kms.EncryptInput:
		return one("kms:Encrypt", *in.KeyId)
	case *kms.DecryptInput:
		return one("kms:Decrypt", *in.KeyId)
	case *secretsmanager.GetSecretValueInput:
		return one("secretsmanager:GetSecretValue", arn("Secret", secretName(in)))
	case *lambda.InvokeInput:
		return one("lambda:InvokeFunction", *in.FunctionName)
	case *eventbridge.PutEventsInput:
		return one("events:PutEvents", arn("EventBus", *in.Entries[0].EventBusName))
	case *sfn.StartExecutionInput:
		return one("states:StartExecution", *in.StateMachineArn)
	case *sfn.SendTaskSuccessInput:
		return one("states:SendTaskSuccess", c.Stack().Ref("Workflow"))
	case *sfn.ListExecutionsInput:
		return one("states:ListExecutions", *in.StateMachineArn)
	case *sfn.StopExecutionInput:
		return one("states:StopExecution", *in.ExecutionArn)
	case *scheduler.CreateScheduleInput:
		return []Request{
			{Action: "scheduler:CreateSchedule", Resource: fmt.Sprintf("arn:aws:scheduler:%s:%s:schedule/%s/%s", region, account, *in.GroupName, *in.Name)},
			{"iam:PassRole", *in.Target.RoleArn, map[string]string{"iam:PassedToService": "scheduler.amazonaws.com"}},
		}
	case *bedrockruntime.ConverseInput:
		return ModelRequests(*in.ModelId)
	case *sesv2.SendEmailInput:
		from := *in.FromEmailAddress
		return []Request{{"ses:SendEmail", fmt.Sprintf("arn:aws:ses:%s:%s:identity/%s", region, account, from), map[string]string{"ses:FromAddress": from}}}
	}
	return itemRequests(input)
}

// ModelRequests returns what IAM is asked about a call to Bedrock. An id that begins
// with eu. is a profile's, which needs its model in other Regions too.
func ModelRequests(id string) []Request {
	const action, own = "bedrock:InvokeModel", "arn:aws:bedrock:" + region + ":" + account
	model := func(region, id string) string { return "arn:aws:bedrock:" + region + "::foundation-model/" + id }
	project := Request{Action: action, Resource: own + ":project/default"}
	foundation, isProfile := strings.CutPrefix(id, "eu.")
	if !isProfile {
		return []Request{project, {Action: action, Resource: model(region, id)}}
	}
	profile := own + ":inference-profile/" + id
	via := map[string]string{"bedrock:InferenceProfileArn": profile}
	return []Request{project, {Action: action, Resource: profile}, {action, model(region, foundation), via}, {action, model("eu-west-3", foundation), via}}
}

// secretName takes a name or an ARN, as the service does.
func secretName(in *secretsmanager.GetSecretValueInput) string {
	return strings.TrimPrefix(*in.SecretId, arn("Secret", ""))
}

func (c *Cloud) serve(ctx context.Context, input any) (any, error) {
	switch in := input.(type) {
	case *dynamodb.GetItemInput:
		return c.getItem(ctx, *in)
	case *dynamodb.QueryInput:
		return c.query(ctx, *in)
	case *dynamodb.PutItemInput, *dynamodb.DeleteItemInput, *dynamodb.TransactWriteItemsInput:
		return c.write(ctx, in)
	case *s3.PutObjectInput:
		return c.putObject(in)
	case *s3.GetObjectInput:
		return c.getObject(in)
	case *s3.DeleteObjectInput:
		c.locked(func() { delete(c.objects, objectKey{bucket: *in.Bucket, key: *in.Key}) })
		return &s3.DeleteObjectOutput{}, nil
	case *s3.ListObjectsV2Input:
		return c.listObjects(in), nil
	case *kms.SignInput, *kms.GetPublicKeyInput, *kms.EncryptInput, *kms.DecryptInput:
		return c.useKey(ctx, in)
	case *secretsmanager.GetSecretValueInput:
		value, exists := c.Secrets[secretName(in)]
		if !exists {
			return nil, Code("ResourceNotFoundException")
		}
		return &secretsmanager.GetSecretValueOutput{SecretString: &value}, nil
	case *lambda.InvokeInput:
		if in.InvocationType == lambdatypes.InvocationTypeEvent {
			c.invokeAsync(c.Stack().functionAt(*in.FunctionName), in.Payload)
			return &lambda.InvokeOutput{StatusCode: http.StatusAccepted}, nil
		}
	case *eventbridge.PutEventsInput:
		return c.putEvents(in)
	case *sfn.StartExecutionInput:
		return c.startExecution(in)
	case *sfn.SendTaskSuccessInput:
		return c.sendTaskSuccess(in)
	case *sfn.ListExecutionsInput:
		return c.listExecutions(in), nil
	case *sfn.StopExecutionInput:
		return c.stopExecution(in), nil
	case *scheduler.CreateScheduleInput:
		return c.createSchedule(in)
	case *sesv2.SendEmailInput:
		m := in.Content.Simple
		return &sesv2.SendEmailOutput{}, c.Mail.Send(ctx, mail.Message{
			From: *in.FromEmailAddress, To: in.Destination.ToAddresses[0], Subject: *m.Subject.Data, Body: *m.Body.Text.Data, ID: *m.Headers[0].Value,
		})
	}
	panic(fmt.Sprintf("cloudtest does not know this %T", input))
}
