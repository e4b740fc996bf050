package cloud

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/host/files"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A drop is the detail of S3's event "Object Created".
type drop struct {
	Bucket struct {
		Name string `json:"name"`
	} `json:"bucket"`
	Object struct {
		Key     string  `json:"key"`
		Size    int64   `json:"size"`
		Version *string `json:"version-id"`
	} `json:"object"`
}

// mailPrefix is where the receipt rule has SES put a mail, under a name with no ending.
const mailPrefix = "mail/"

var errGone = errors.New("it was deleted from the bucket before it could be read")

// receiveFile admits a dropped file, whose time of receipt is its arrival. A
// file that is refused has a case until a usable one comes under its name.
func (c *core) receiveFile(ctx context.Context, in events.EventBridgeEvent) error {
	var d drop
	if err := json.Unmarshal(in.Detail, &d); err != nil {
		return fmt.Errorf("read S3's event: %w", err)
	}
	if strings.HasSuffix(d.Object.Key, "/") {
		return nil // the console's way to make a folder
	}
	if d.Object.Key == mailPrefix+"AMAZON_SES_SETUP_NOTIFICATION" {
		return nil // SES has tried whether it may write here
	}
	trouble := refused("file", d.Object.Key)

	parcel, err := c.openFile(ctx, d, in)
	err = c.admit(ctx, parcel, err)
	for _, lasting := range []error{admission.ErrUnusable, edifact.ErrTooLarge, files.ErrDamaged, policy.ErrDenied, errGone} {
		if errors.Is(err, lasting) {
			return c.refuse(ctx, trouble, err, skill.Finding{
				Evidence:    canon.JSON(d),
				Summary:     fmt.Sprintf("The file %.120q was refused", d.Object.Key),
				Explanation: fmt.Sprintf("Nothing of this file in the bucket was taken: %v.", err),
				Advice:      "Put a usable file there under the same name, which closes this case. If the file was not meant for Klärfall, dismiss the case.",
			})
		}
	}
	if err != nil {
		return err
	}
	return c.app.DB.Update(ctx, func(tx *store.Tx) error {
		return trouble.Resolve(ctx, tx, cases.SystemAuthor(), "A usable file has come under the same name.")
	})
}

func (c *core) openFile(ctx context.Context, d drop, in events.EventBridgeEvent) (*admission.Parcel, error) {
	if err := c.app.Policy.AllowRoute(theBucket, policy.PublishEvent, "ingest"); err != nil {
		return nil, err
	}
	if d.Object.Size > edifact.MaxSize {
		return nil, edifact.ErrTooLarge
	}
	content, err := c.download(ctx, d, d.Object.Key)
	// S3 escapes the key in its other notifications, and does not say whether it
	// does here. The version belongs to one key only, so both can be tried.
	if key, _ := url.QueryUnescape(d.Object.Key); errors.Is(err, errGone) && key != "" && key != d.Object.Key {
		content, err = c.download(ctx, d, key)
	}
	if err == nil {
		content, err = files.Unpack(d.Object.Key, content)
	}
	if err != nil {
		return nil, err
	}
	defer content.Close()
	open := c.app.Door.Opener(files.IsMail(d.Object.Key) || strings.HasPrefix(d.Object.Key, mailPrefix))
	return open(content, admission.Delivery{Producer: theBucket.ID, Source: feed.Bucket, ArrivedAt: in.Time})
}

func (c *core) download(ctx context.Context, d drop, key string) (io.ReadCloser, error) {
	out, err := c.s3.GetObject(ctx, &s3.GetObjectInput{Bucket: &d.Bucket.Name, Key: &key, VersionId: d.Object.Version})
	if refusal, ok := errors.AsType[smithy.APIError](err); ok && (refusal.ErrorCode() == "NoSuchKey" || refusal.ErrorCode() == "NoSuchVersion") {
		return nil, errGone
	}
	if err != nil {
		return nil, err
	}
	return out.Body, nil
}
