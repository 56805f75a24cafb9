"""The names of what can be exported, which the command's grammar needs before anything heavy is imported."""

# Each with the name that it gets in a result's `export` folder; `{table}` is the table's.
FORMATS = {
    "csv": "{table}.csv",
    "parquet": "{table}.parquet",
    "jsonl": "{table}.jsonl",
    "stints": "stints.csv",
    "sqlite": "playerid.sqlite",
    "mot": "mot.txt",
    "soccernet": "soccernet.json",
    "sportscode": "sportscode.xml",
    "positions": "positions.csv",
    "distances": "distances.csv",
    "heatmaps": "heatmaps",
    "metrica": "metrica",
}
TABLES = ("detections", "players", "stints", "positions", "distances")
