package io.threadfirst.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import io.threadfirst.loadkit.incident.Backend;
import io.threadfirst.loadkit.incident.Trouble;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** A query of 100 ms, through HikariCP on its defaults, to a PostgreSQL of its own. */
final class HikariBackend implements Backend {
    private final Postgres postgres = Postgres.start();
    private final HikariDataSource pool = new HikariDataSource();

    HikariBackend() throws IOException, SQLException, InterruptedException {
        pool.setJdbcUrl(postgres.jdbcUrl());
        serve("/", () -> 0);
        // The pool fills in the background, which would be measured as lost capacity.
        for (int i = 0; i < 300 && pool.getHikariPoolMXBean().getTotalConnections() < slots(); i++) {
            serve("/", () -> 0);
        }
    }

    @Override
    public void serve(String path, Trouble trouble) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement query = connection.prepareStatement("select pg_sleep(0.1)")) {
            query.execute();
        }
    }

    @Override
    public int slots() {
        return pool.getMaximumPoolSize();
    }

    @Override
    public void close() throws IOException {
        pool.close();
        postgres.close();
    }
}
