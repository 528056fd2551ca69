//go:build e2e

package page

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/servertest"
)

// patience ends a test that would otherwise hang.
const patience = 2 * time.Minute

// params are the parameters of a call of the DevTools protocol.
type params map[string]any

// message is a reply or an event of the DevTools protocol.
type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  json.RawMessage
}

// browser is a Chromium with one tab.
type browser struct {
	t       *testing.T
	calls   *os.File
	replies *os.File
	reader  *bufio.Reader

	lastID  int
	session string
	// events are all that have arrived so far.
	events []message
}

// startBrowser runs a Chromium until the test ends.
func startBrowser(t *testing.T) *browser {
	program, err := exec.LookPath("chromium")
	require.NoError(t, err, "run e2e/page/install.sh")

	// Not t.TempDir, which fails the test if one of Chromium's processes is still writing there.
	profile, err := os.MkdirTemp("", "chromium")
	require.NoError(t, err)

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--hide-scrollbars", "--disable-lcd-text",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server",
		"--remote-debugging-pipe", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root with one
	}

	// Chromium reads calls from descriptor 3, and replies on 4.
	theirCalls, calls, err := os.Pipe()
	require.NoError(t, err)
	replies, theirReplies, err := os.Pipe()
	require.NoError(t, err)

	command := exec.Command(program, args...)
	command.ExtraFiles = []*os.File{theirCalls, theirReplies}
	require.NoError(t, command.Start())
	theirCalls.Close()
	theirReplies.Close()

	t.Cleanup(func() {
		calls.Close() // Chromium exits when its pipe closes
		killer := time.AfterFunc(patience, func() { _ = command.Process.Kill() })
		_ = command.Wait()
		killer.Stop()

		replies.Close()
		os.RemoveAll(profile)
	})

	b := &browser{t: t, calls: calls, replies: replies, reader: bufio.NewReader(replies)}
	b.openTab()
	return b
}

func (b *browser) openTab() {
	var tab struct{ TargetID string }
	b.decode(b.call("Target.createTarget", params{"url": "about:blank"}), &tab)

	var attached struct{ SessionID string }
	b.decode(b.call("Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}), &attached)
	b.session = attached.SessionID

	for _, domain := range []string{"Page", "Network", "Runtime", "Log"} {
		b.call(domain+".enable", params{})
	}
	b.call("Emulation.setFocusEmulationEnabled", params{"enabled": true})
	b.resize(1600, 1000)
	b.prefer("light")
}

// call returns the result of one method.
func (b *browser) call(method string, p params) json.RawMessage {
	b.t.Helper()

	b.lastID++
	request := params{"id": b.lastID, "method": method, "params": p}
	if b.session != "" {
		request["sessionId"] = b.session
	}

	data, err := json.Marshal(request)
	require.NoError(b.t, err)
	_, err = b.calls.Write(append(data, 0))
	require.NoError(b.t, err)

	for {
		reply := b.receive()
		if reply.ID == b.lastID {
			require.Empty(b.t, string(reply.Error), method)
			return reply.Result
		}
	}
}

// receive waits for the next message, and keeps it if it is an event.
func (b *browser) receive() message {
	require.NoError(b.t, b.replies.SetReadDeadline(time.Now().Add(patience)))
	data, err := b.reader.ReadBytes(0)
	require.NoError(b.t, err, "Chromium has not answered")

	var received message
	b.decode(bytes.TrimSuffix(data, []byte{0}), &received)
	if received.Method != "" {
		b.events = append(b.events, received)
	}
	return received
}

func (b *browser) decode(data []byte, into any) {
	require.NoError(b.t, json.Unmarshal(data, into), "%.500s", data)
}

func (b *browser) eventsOf(method string) []message {
	return slices.DeleteFunc(slices.Clone(b.events), func(m message) bool { return m.Method != method })
}

// serve returns the address of a page on loopback. Its server expects no other request.
func serve(t *testing.T, html string) string {
	return servertest.Start(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			t.Errorf("the page has requested %s", r.URL)
			return
		}

		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, html)
	}) + "/"
}

// open loads a page, and waits until it has loaded.
func (b *browser) open(address string) {
	const loaded = "Page.loadEventFired"

	b.events = nil
	b.call("Page.navigate", params{"url": address})
	for len(b.eventsOf(loaded)) == 0 {
		b.receive()
	}
}

// eval returns the value of a JavaScript expression, which is formatted with args.
func eval[T any](b *browser, expression string, args ...any) T {
	b.t.Helper()

	var reply struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}
	b.decode(b.call("Runtime.evaluate", params{"expression": fmt.Sprintf(expression, args...), "returnByValue": true}), &reply)
	require.Empty(b.t, string(reply.ExceptionDetails))

	return reply.Result.Value
}

// texts returns the text of each element that matches a selector and can be seen.
func (b *browser) texts(selector string) []string {
	return eval[[]string](b, `[...document.querySelectorAll(%q)]
		.filter(element => element.checkVisibility({visibilityProperty: true}))
		.map(element => element.innerText.replace(/\s+/g, " ").trim())`, selector)
}

// text returns that of the only element that matches a selector and can be seen.
func (b *browser) text(selector string) string {
	b.t.Helper()

	texts := b.texts(selector)
	require.Len(b.t, texts, 1, selector)
	return texts[0]
}

func (b *browser) focused() string {
	return eval[string](b, "document.activeElement.id")
}

// click scrolls to an element, and presses the mouse on its first line.
func (b *browser) click(selector string) {
	box := eval[struct{ X, Y, Width, Height float64 }](b, `{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "nearest"});
		element.getClientRects()[0].toJSON()
	}`, selector)

	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{
			"type": event, "button": "left", "clickCount": 1, "x": box.X + box.Width/2, "y": box.Y + box.Height/2,
		})
	}
}

// keyCodes has the keys that do more than type a character.
var keyCodes = map[string]int{
	"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
}

// press presses keys, by their names or characters.
func (b *browser) press(keys ...string) {
	for _, key := range keys {
		down := params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": keyCodes[key]}
		if len(key) == 1 {
			down["text"] = key
		}

		b.call("Input.dispatchKeyEvent", down)
		b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": keyCodes[key]})
	}
}

// write types into what has the focus. In a list of options, that chooses one.
func (b *browser) write(text string) {
	for _, character := range text {
		b.press(string(character))
	}
}

func (b *browser) resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

// prefer chooses the colour scheme light or dark.
func (b *browser) prefer(scheme string) {
	b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
}

// requests returns every address that the page has asked for, even in vain.
func (b *browser) requests() []string {
	var addresses []string
	for _, event := range b.eventsOf("Network.requestWillBeSent") {
		var sent struct{ Request struct{ URL string } }
		b.decode(event.Params, &sent)
		addresses = append(addresses, sent.Request.URL)
	}
	return addresses
}

// complaints returns the page's exceptions and dialogs, and what its policy has refused.
func (b *browser) complaints() []string {
	var all []string
	for _, method := range []string{"Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"} {
		for _, event := range b.eventsOf(method) {
			all = append(all, string(event.Params))
		}
	}
	return all
}
