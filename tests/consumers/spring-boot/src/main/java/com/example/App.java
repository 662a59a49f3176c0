package com.example;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class App {
    @GetMapping("/")
    String thread() {
        return Thread.currentThread().getName();
    }

    public static void main(String[] args) {
        var context = SpringApplication.run(App.class, args);
        System.out.println("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
    }
}
