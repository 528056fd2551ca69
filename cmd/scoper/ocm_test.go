package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"scoper/internal/client/ocm"
	"scoper/internal/testutil/ocmtest"
)

// ocmServers holds the mock of each script that has started one.
var ocmServers sync.Map

// cmdOCM is one of these. A PATH is below the clusters service's addons.
//
//	ocm start               start the mock, set the credentials, and put its address
//	                        in the place of each OCM_URL in .scoper.yaml
//	ocm writes              print the writes since the last time, one a line
//	ocm show PATH           print what the mock has stored there
//	ocm fail PATH STATUS... answer the next requests for it with these statuses
func cmdOCM(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "start" {
		startOCM(ts)

		return
	}

	started, _ := ocmServers.Load(ts)
	server := started.(*ocmtest.Server)

	switch args[0] {
	case "writes":
		out := ts.Stdout()
		for _, write := range server.TakeWrites() {
			fmt.Fprintln(out, write)
		}

	case "show":
		ts.Check(json.NewEncoder(ts.Stdout()).Encode(server.Stored(ocmtest.ClustersPath + "/" + args[1])))

	case "fail":
		var statuses []int
		for _, arg := range args[2:] {
			status, err := strconv.Atoi(arg)
			ts.Check(err)
			statuses = append(statuses, status)
		}
		server.Fail(ocmtest.ClustersPath+"/"+args[1], statuses...)

	default:
		ts.Fatalf("ocm has no command %q", args[0])
	}
}

func startOCM(ts *testscript.TestScript) {
	server := ocmtest.New(ts.Value(testKey{}).(testing.TB))
	ocmServers.Store(ts, server)

	ts.Setenv(ocm.ClientIDVariable, ocmtest.ClientID)
	ts.Setenv(ocm.ClientSecretVariable, ocmtest.ClientSecret)

	settings := strings.ReplaceAll(ts.ReadFile(".scoper.yaml"), "OCM_URL", server.URL)
	ts.Check(os.WriteFile(ts.MkAbs(".scoper.yaml"), []byte(settings), 0o644))
}
