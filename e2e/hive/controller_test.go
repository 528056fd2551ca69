//go:build e2e

package hive_test

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
)

// A mock tries failed work again after a pause that doubles between these two.
const (
	firstRetry = 20 * time.Millisecond
	lastRetry  = time.Second
)

// controller runs a mock when something that it watches has changed, so an idle mock makes
// no request. It works on different keys at once, and never twice at once on one key.
type controller struct {
	queue workqueue.TypedRateLimitingInterface[string]
}

func newController() controller {
	backoff := workqueue.NewTypedItemExponentialFailureRateLimiter[string](firstRetry, lastRetry)
	return controller{queue: workqueue.NewTypedRateLimitingQueue(backoff)}
}

// run calls reconcile for each key that is queued. It returns when ctx has ended, and
// every call too.
func (c controller) run(ctx context.Context, reconcile func(key string) error) {
	context.AfterFunc(ctx, c.queue.ShutDown)

	var calls sync.WaitGroup
	defer calls.Wait()

	for {
		key, stopped := c.queue.Get()
		if stopped {
			return
		}
		calls.Go(func() { c.process(key, reconcile) })
	}
}

// process reconciles one key. It queues the key again after an error, or after the panic
// of a failed request.
func (c controller) process(key string, reconcile func(key string) error) {
	defer c.queue.Done(key)
	defer func() {
		problem := recover()
		if problem != nil {
			fmt.Fprintf(os.Stderr, "a mock will try %s again: %v\n", key, problem)
			c.queue.AddRateLimited(key)
		}
	}()

	err := reconcile(key)
	if err != nil {
		c.queue.AddRateLimited(key)
		return
	}
	c.queue.Forget(key)
}

// mirror is a copy of a server's objects of one kind, which a watch keeps current. Its
// objects must not be changed.
type mirror struct{ store cache.Store }

// watch mirrors the objects that match a label selector, until ctx ends. It calls changed
// for each object that comes or goes, and for both versions of one that changes.
func (a *apiServer) watch(ctx context.Context, kind, selector string, changed func(*object)) mirror {
	resource := a.resource(kind, "")
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.LabelSelector = selector
			return resource.List(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.LabelSelector = selector
			return resource.Watch(ctx, options)
		},
	}

	notify := func(item any) {
		if missed, ok := item.(cache.DeletedFinalStateUnknown); ok {
			item = missed.Obj
		}
		changed(item.(*object))
	}
	store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: source,
		ObjectType:    &object{},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    notify,
			DeleteFunc: notify,
			UpdateFunc: func(before, after any) {
				notify(before)
				notify(after)
			},
		},
	})

	go informer.RunWithContext(ctx)
	cache.WaitForCacheSync(ctx.Done(), informer.HasSynced)
	return mirror{store: store}
}

// get returns an object, or nil if it does not exist.
func (m mirror) get(namespace, name string) *object {
	item, _, _ := m.store.GetByKey(cache.NewObjectName(namespace, name).String())
	found, _ := item.(*object)
	return found
}

// list returns all objects, in no particular order.
func (m mirror) list() []*object {
	var objects []*object
	for _, item := range m.store.List() {
		objects = append(objects, item.(*object))
	}
	return objects
}
