package indeximage

import (
	"context"
	"database/sql"
	"encoding/json"
	"net/url"

	_ "modernc.org/sqlite" // the pure-Go driver

	"scoper/internal/bundles"
)

// bundlesQuery gives a row for each bundle: its package, the package's default
// channel, its name, its CSV, and its channels as a JSON list. It uses only the
// columns that every version of opm's schema has.
const bundlesQuery = `
	SELECT p.name, coalesce(p.default_channel, ''), b.name, coalesce(b.csv, ''),
	       json_group_array(DISTINCT e.channel_name ORDER BY e.channel_name)
	FROM operatorbundle b
	JOIN channel_entry e ON e.operatorbundle_name = b.name
	JOIN package p ON p.name = e.package_name
	GROUP BY p.name, b.name`

// readSQLite reads the SQLite catalog in file. The file comes from a registry, so
// it is opened read-only and its schema is not trusted.
func readSQLite(ctx context.Context, file string) (Packages, error) {
	source := url.URL{
		Scheme:   "file",
		Path:     file,
		RawQuery: "immutable=1&_pragma=trusted_schema(0)",
	}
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

	packages := Packages{}
	for rows.Next() {
		facts, err := scanBundle(rows)
		if err != nil {
			return nil, err
		}
		packageName := facts.Annotations.Package
		packages[packageName] = append(packages[packageName], facts)
	}
	return packages, rows.Err()
}

// scanBundle reads the current row of bundlesQuery.
func scanBundle(rows *sql.Rows) (bundles.Facts, error) {
	var (
		annotations  bundles.Annotations
		name         string
		csvJSON      []byte
		channelsJSON []byte
	)
	err := rows.Scan(&annotations.Package, &annotations.DefaultChannel, &name, &csvJSON, &channelsJSON)
	if err != nil {
		return bundles.Facts{}, err
	}
	if err := json.Unmarshal(channelsJSON, &annotations.Channels); err != nil {
		return bundles.Facts{}, err
	}

	// A database need not keep the CSV of every bundle.
	if len(csvJSON) == 0 {
		return bundles.Facts{
			Name:        name,
			Version:     bundles.VersionInName(name),
			CSVDropped:  true,
			Annotations: &annotations,
		}, nil
	}

	facts, err := bundles.FactsOfJSON(csvJSON)
	if err != nil {
		return bundles.Facts{}, err
	}
	facts.Annotations = &annotations
	return facts, nil
}
