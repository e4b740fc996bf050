// Package bucket keeps blobs in an S3 bucket.
package bucket

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/klaerfall/klaerfall/internal/port/blob"
)

// A Store is a [blob.Store] in a bucket.
type Store struct {
	client *s3.Client
	bucket *string
}

var _ blob.Store = (*Store)(nil)

// New returns the store in bucket. The client needs s3:ListBucket beside its
// rights on objects, or S3 reports a missing key as a denial.
func New(client *s3.Client, bucket string) *Store { return &Store{client, &bucket} }

// Put implements [blob.Store].
func (s *Store) Put(ctx context.Context, key string, content io.ReadSeeker) error {
	if err := blob.ValidateKey(key); err != nil {
		return err
	}
	if _, err := s.client.PutObject(ctx, &s3.PutObjectInput{Bucket: s.bucket, Key: &key, Body: content}); err != nil {
		return fmt.Errorf("store blob %s: %w", key, err)
	}
	return nil
}

// Open implements [blob.Store]. Reading stops when ctx ends.
func (s *Store) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	if err := blob.ValidateKey(key); err != nil {
		return nil, err
	}
	out, err := s.client.GetObject(ctx, &s3.GetObjectInput{Bucket: s.bucket, Key: &key})
	if _, missing := errors.AsType[*types.NoSuchKey](err); missing {
		err = blob.ErrNotFound
	}
	if err != nil {
		return nil, fmt.Errorf("open blob %s: %w", key, err)
	}
	return out.Body, nil
}

// List implements [blob.Store].
func (s *Store) List(ctx context.Context, folder string) (keys []string, _ error) {
	for pages := s3.NewListObjectsV2Paginator(s.client, &s3.ListObjectsV2Input{Bucket: s.bucket, Prefix: &folder}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("list blobs in %s: %w", folder, err)
		}
		for _, object := range page.Contents {
			keys = append(keys, *object.Key)
		}
	}
	return keys, nil
}

// Delete implements [blob.Store]. A versioned bucket keeps the content until
// its lifecycle rules remove it.
func (s *Store) Delete(ctx context.Context, key string) error {
	if err := blob.ValidateKey(key); err != nil {
		return err
	}
	if _, err := s.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: s.bucket, Key: &key}); err != nil {
		return fmt.Errorf("delete blob %s: %w", key, err)
	}
	return nil
}

// NewClient returns a client for S3, or for the emulator that cfg names, which has no host name for each bucket.
func NewClient(cfg aws.Config) *s3.Client {
	return s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = o.BaseEndpoint != nil })
}
