"""An hourly feed for Airflow 3: collect, ingest, analyse. Copy this file into the DAGs folder.

It reads the Airflow Variables `lexcomp_query`, `lexcomp_landing`, `lexcomp_store` and `lexcomp_secret_token`; the last
name makes Airflow mask the token in logs. Workers need lexcomp and Java on their PATH, and the same landing folder.
"""

from datetime import UTC, datetime, timedelta

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

# Values reach the shell through the environment, so a query needs no quoting.
FOLDERS = {"LANDING": "{{ var.value.lexcomp_landing }}", "STORE": "{{ var.value.lexcomp_store }}"}
SEARCH = {"QUERY": "{{ var.value.lexcomp_query }}", "X_BEARER_TOKEN": "{{ var.value.lexcomp_secret_token }}"}

with DAG(
    "lexcomp_feed",
    schedule="@hourly",
    start_date=datetime(2026, 1, 1, tzinfo=UTC),
    catchup=False,  # the collector keeps its own cursor
    max_active_runs=1,
    default_args={"append_env": True, "retries": 2, "retry_delay": timedelta(minutes=5)},
) as dag:
    collect = BashOperator(
        task_id="collect",
        bash_command='lexcomp collect --to "$LANDING" --json -- "$QUERY"',
        env=FOLDERS | SEARCH,
        retries=0,  # it retries by itself, and each further run could spend the cap again
    )
    ingest = BashOperator(
        task_id="ingest",
        bash_command='lexcomp ingest "$LANDING" --store "$STORE" --config twitter --json',
        env=FOLDERS,
        trigger_rule="all_done",  # pages that landed before a failure are still worth ingesting
        skip_on_exit_code=3,  # some files were bad, and the others are in the store
    )
    analyse = BashOperator(
        task_id="analyse",
        bash_command='lexcomp analyse --store "$STORE"',
        env=FOLDERS,
        trigger_rule="none_failed",
    )
    # Airflow judges a run by its last tasks. This one fails the run if any step failed.
    alert = BashOperator(task_id="alert", bash_command="exit 1", trigger_rule="one_failed", retries=0)
    collect >> ingest >> analyse
    [collect, ingest, analyse] >> alert
