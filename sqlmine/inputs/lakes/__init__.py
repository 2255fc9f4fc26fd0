"""Data lakes: objects on S3, and Delta and Iceberg tables. Their libraries load on first use."""
