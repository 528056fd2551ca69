package oci

import (
	"context"
	"database/sql"
	"encoding/json"
	"net/url"

	_ "modernc.org/sqlite" // the pure-Go driver

	"scoper/internal/bundles"
)

// bundlesQuery keeps to the columns that every version of opm's schema has.
const bundlesQuery = `
	SELECT p.name, coalesce(p.default_channel, ''), b.name, coalesce(b.csv, ''),
	       json_group_array(DISTINCT e.channel_name ORDER BY e.channel_name)
	FROM operatorbundle b
	JOIN channel_entry e ON e.operatorbundle_name = b.name
	JOIN package p ON p.name = e.package_name
	GROUP BY p.name, b.name`

func readSQLite(ctx context.Context, file string) (packages, error) {
	source := url.URL{Scheme: "file", Path: file, RawQuery: "immutable=1&_pragma=trusted_schema(0)"}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, bundlesQuery)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := packages{}
	for rows.Next() {
		facts, err := scanBundle(rows)
		if err != nil {
			return nil, err
		}
		found[facts.Annotations.Package] = append(found[facts.Annotations.Package], facts)
	}
	return found, rows.Err()
}

func scanBundle(rows *sql.Rows) (bundles.Facts, error) {
	var (
		annotations   bundles.Annotations
		name          string
		csv, channels []byte
	)
	err := rows.Scan(&annotations.Package, &annotations.DefaultChannel, &name, &csv, &channels)
	if err == nil {
		err = json.Unmarshal(channels, &annotations.Channels)
	}
	facts := bundles.Facts{Name: name, Version: bundles.VersionInName(name), CSVDropped: true}
	if err == nil && len(csv) > 0 {
		facts, err = bundles.FactsOfJSON(csv)
	}
	facts.Annotations = &annotations
	return facts, err
}
