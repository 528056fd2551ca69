.all: {retry: 1}
.check: {retry: 1}
.index: {retry: 1}
.task: {retry: 1}
.promote: {retry: 1}
.deploy: {retry: 1}
.migrate: {retry: 1}
.report: {retry: 1}
