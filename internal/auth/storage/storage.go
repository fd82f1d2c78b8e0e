// Package storage keeps passkeys and grants as versioned JSON, one key each.
// docs/security.md describes the format.
package storage

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"
)

// Storage is the part of Caddy's storage that we use. Store must replace a value
// atomically, and a missing key is [fs.ErrNotExist].
type Storage interface {
	Load(ctx context.Context, key string) ([]byte, error)
	Store(ctx context.Context, key string, value []byte) error
	Delete(ctx context.Context, key string) error
	List(ctx context.Context, prefix string, recursive bool) ([]string, error)
}

// Version is that of the format, and stands in every record.
const Version = 1

const (
	root   = "hibiscus_mcp"
	suffix = ".json"
	// timeout stays under the 10 s that hosted clients wait for a token.
	timeout = 8 * time.Second
)

// ErrFailed is in every error of a [Folder] but that for a missing record.
var ErrFailed = errors.New("the storage failed")

// Folder holds the records of one kind by name. Its calls take no context: a
// client that hangs up must not cut a write short.
type Folder[T any] struct {
	storage Storage
	prefix  string
}

// NewFolder gives the folder at a path below our own.
func NewFolder[T any](storage Storage, names ...string) Folder[T] {
	return Folder[T]{storage, path.Join(root, path.Join(names...))}
}

func (f Folder[T]) key(name string) string { return f.prefix + "/" + name + suffix }

// Get gives nil for a record that is not there.
func (f Folder[T]) Get(name string) (*T, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	data, err := f.storage.Load(ctx, f.key(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, failed(err)
	}
	var head struct{ Version int }
	record := new(T)
	if json.Unmarshal(data, &head) == nil && head.Version > Version {
		return nil, failed(fmt.Errorf("%s was written by a later release; update, or delete it", f.key(name)))
	}
	if head.Version != Version || json.Unmarshal(data, record) != nil {
		return nil, failed(fmt.Errorf("%s is damaged; restore it, or delete it", f.key(name)))
	}
	return record, nil
}

// Names gives the names of the records.
func (f Folder[T]) Names() (names []string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	keys, err := f.storage.List(ctx, f.prefix, false)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, failed(err)
	}
	for _, key := range keys {
		if name, ours := strings.CutSuffix(path.Base(key), suffix); ours { // not what a crash left of a write
			names = append(names, name)
		}
	}
	return names, nil
}

// All gives the records by name.
func (f Folder[T]) All() (map[string]*T, error) {
	names, err := f.Names()
	if err != nil {
		return nil, err
	}
	records := map[string]*T{}
	for _, name := range names {
		record, err := f.Get(name)
		if err != nil {
			return nil, err
		}
		if record != nil {
			records[name] = record
		}
	}
	return records, nil
}

// Put writes a record. After an error it may have been written all the same.
func (f Folder[T]) Put(name string, record *T) error {
	data, err := json.MarshalIndent(record, "", "\t")
	if err != nil {
		return failed(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return failed(f.storage.Store(ctx, f.key(name), append(data, '\n')))
}

// Delete takes a record that is not there as deleted.
func (f Folder[T]) Delete(name string) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	if err := f.storage.Delete(ctx, f.key(name)); !errors.Is(err, fs.ErrNotExist) {
		return failed(err)
	}
	return nil
}

// Probe writes a record and deletes it again.
func Probe(storage Storage) error {
	folder, name := NewFolder[struct{}](storage), "probe-"+rand.Text()
	if err := folder.Put(name, &struct{}{}); err != nil {
		return err
	}
	return folder.Delete(name)
}

func failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrFailed, err)
}
